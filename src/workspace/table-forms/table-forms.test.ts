import { expect, test } from "vitest";
import { MINUTE } from "#kernel";
import { eventsAfter } from "#runtime";
import { startWorkspace } from "#test";

const COLUMNS = [{ name: "email" }, { name: "guests", type: "integer" }, { name: "approved", type: "boolean" }];
const FIELDS = [{ column: "email", required: true }, { column: "guests" }];

/** codex's shared table, with a form that claude made. */
async function withForm(settings = {}) {
  const bus = await startWorkspace();
  const { id } = await bus.codex.call("create_table", { name: "Guests", columns: COLUMNS, visibility: "workspace" });
  const form = await bus.claude.call("create_table_form", { id, fields: FIELDS, ...settings });
  async function submit(values = { email: "a@example.com" }) {
    const response = await fetch(form.url, {
      method: "POST",
      body: JSON.stringify({ values }),
      headers: { origin: "null" },
    });
    expect(response.headers.get("access-control-allow-origin")).toBe("*");
    return { status: response.status, retryAfter: response.headers.get("retry-after"), ...(await response.json()) };
  }
  return { ...bus, id, form, submit, query: () => bus.codex.call("query_table", { id }) };
}

test("a visitor adds a row with the form's fields alone, and what follows from it is untrusted", async () => {
  const { submit, query, app, form } = await withForm();
  expect(await submit({ email: " a@example.com ", guests: "2", approved: true, _id: 7 })).toEqual({
    status: 201,
    ok: true,
    retryAfter: null,
  });
  expect(await submit({ guests: 1 })).toMatchObject({ status: 400, detail: '"email" is required.' });
  expect(await submit({ email: "b", guests: "many" })).toMatchObject({
    status: 400,
    detail: expect.stringContaining('"guests"'),
  });
  expect(await submit("text")).toMatchObject({ status: 400 });

  expect(await query()).toMatchObject({
    rows: [{ _id: 1, email: "a@example.com", guests: 2, approved: null }],
    untrusted: true,
  });
  expect((await eventsAfter(app.services.db, 0, 100)).slice(-2)).toMatchObject([
    { type: "table.updated", untrusted: true },
    { type: "form.submitted", untrusted: true, data: { row_id: 1 } },
  ]);
  const page = await (await fetch(form.url)).text();
  expect(page).toContain('data-field="email" required');
  expect(page).not.toMatch(/approved|example\.com/);
});

test("the cap holds for submissions that come at once, and rolls with the hour", async () => {
  const { submit, advance, query } = await withForm({ hourly_cap: 3 });
  await submit();
  await advance(40 * MINUTE);
  const answers = await Promise.all([submit(), submit(), submit(), submit()]);
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 201, 429, 429]);
  expect(Math.round((await submit()).retryAfter / 60)).toBe(20);
  await advance(21 * MINUTE);
  expect([(await submit()).status, (await submit()).status]).toEqual([201, 429]);
  expect((await query()).total).toBe(4);
});

test("a form works only while it is open and its owner may add rows", async () => {
  const { codex, claude, owner, admin, id, form, submit } = await withForm();
  const { form_id } = form;
  for (const [client, stop, resume] of [
    [
      claude,
      ["update_table_form", { id, form_id, is_open: false }],
      ["update_table_form", { id, form_id, is_open: true }],
    ],
    [codex, ["update_table", { id, visibility: "private" }], ["update_table", { id, visibility: "workspace" }]],
    [codex, ["delete_table", { id }], ["restore_items", { ids: [id] }]],
    [owner, ["pause_agent", { name: "claude" }], ["resume_agent", { name: "claude" }]],
  ]) {
    await client.call(...stop);
    expect((await submit()).status, stop[0]).toBe(404);
    await client.call(...resume);
    expect((await submit()).status, resume[0]).toBe(201);
  }
  await admin("revoke_agent", { name: "claude" });
  expect((await submit()).status).toBe(404);
  expect((await codex.call("list_table_forms", { id })).forms).toMatchObject([
    { owner_may_write: false, submissions: 4 },
  ]);
});

test("a form is managed by its maker and the table's owner, and by no other member", async () => {
  const { codex, register, id, form, submit } = await withForm();
  const grok = await register("grok", { toolsets: ["bus", "workspace"] });
  expect((await grok.call("list_table_forms", { id })).forms).toEqual([]);
  expect(await grok.outcome("delete_table_form", { id, form_id: form.form_id })).toBe("not_found");
  await codex.call("delete_table_form", { id, form_id: form.form_id });
  expect((await submit()).status).toBe(404);
  const page = await fetch(form.url);
  expect(page.status).toBe(404);
  expect(await page.text()).toContain("<h1>This form is closed");
});

test("a pasted snippet outlives a renamed column, and never reaches a new column of an old name", async () => {
  const { codex, id, submit, query } = await withForm();
  await codex.call("update_table_column", { id, column: "email", name: '<b>"mail"' });
  await codex.call("drop_table_column", { id, column: "guests" });
  await codex.call("add_table_column", { id, name: "guests" });
  await submit({ email: "a", guests: "3" });
  expect((await query()).rows).toMatchObject([{ '<b>"mail"': "a", guests: null }]);
  expect((await codex.call("list_table_forms", { id })).forms[0].snippet).toContain("&lt;b&gt;&quot;mail&quot;");
});
