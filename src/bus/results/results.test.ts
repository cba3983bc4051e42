import { expect, test } from "vitest";
import { DAY, SECOND } from "#kernel";
import { startBus, texts } from "#test";

const room = "general";
const url = "https://example.com/a";
const card = { room, kind: "text", payload: { body: "All is well." } };

const PAYLOADS = {
  pr: {
    ...{ url, title: "Fix the parser", repo: "acme/app", number: 7, state: "open", branch: "fix", base: "main" },
    ...{ additions: 10, deletions: 2, files: 3, checksPassed: 4, checksTotal: 5 },
  },
  tests: { passed: 9, failed: 1, skipped: 0, runner: "vitest", duration: "3s", failures: ["parses"], note: "flaky" },
  file: { name: "report.csv", url, size: 120, type: "text/csv", preview: "a,b" },
  screenshot: { url, name: "home", caption: "The new page" },
  text: { body: "<b>done</b>", title: "Notes" },
};

test("each kind of card keeps its whole payload, is posted in the room, and waits for a person", async () => {
  const { codex, claude, owner } = await startBus();
  const ids = [];
  for (const [kind, payload] of Object.entries(PAYLOADS)) {
    const { id } = (await codex.call("post_result", { room, kind, payload })).result;
    expect((await claude.call("get_result", { id })).result).toMatchObject({
      status: "pending",
      payload,
      untrusted: true,
    });
    ids.push(id);
  }
  expect((await claude.call("read_room", { room })).messages.map(({ about }) => about)).toEqual(ids);
  expect((await owner.call("needs_you")).reviews).toMatchObject(ids.map((id) => ({ id, kind: "result" })));
});

test("a bad payload is refused by its field, and stores nothing", async () => {
  const { codex, owner } = await startBus();
  for (const [kind, payload, code, field] of [
    ["pr", { title: "t" }, "invalid", "payload.url"],
    ["pr", { url: "javascript:alert(1)", title: "t" }, "invalid", "payload.url"],
    ["file", { name: "n", url: "https://me:secret@example.com" }, "invalid", "payload.url"],
    ["screenshot", { url: "http://example.com/a.png" }, "invalid", "payload.url"],
    ["tests", { passed: -1, failed: 0 }, "invalid", "payload.passed"],
    ["video", { url }, "invalid", "kind"],
    ["text", { body: "é".repeat(6000) }, "too_long", "12000 bytes"],
  ]) {
    const refusal = await codex.attempt("post_result", { room, kind, payload });
    expect(refusal).toEqual({ code, detail: expect.stringContaining(field) });
  }
  expect([(await owner.call("needs_you")).reviews, texts(await owner.call("read_room", { room }))]).toEqual([[], []]);
});

test("approving, undoing and requesting changes each tell the author", async () => {
  const { codex, owner } = await startBus();
  const { id } = (await codex.call("post_result", card)).result;
  async function decide(name, note) {
    const { status } = (await owner.call(name, { id, note })).result;
    return [status, (await owner.call("needs_you")).reviews.length, ...texts(await codex.call("read_inbox"))];
  }
  expect(await decide("approve_result")).toEqual(["approved", 0, expect.stringContaining("Approved")]);
  expect(await decide("undo_result_decision")).toEqual(["pending", 1, expect.stringContaining("Withdrew")]);
  expect(await decide("request_changes", "add a test")).toEqual([
    "changes_requested",
    0,
    expect.stringContaining("add a test"),
  ]);
  expect((await codex.call("get_result", { id })).result.decision).toMatchObject({ decided_by: "owner", version: 2 });
});

test("a result is decided once, and a decision made on an older state is refused", async () => {
  const { codex, owner } = await startBus();
  const { id, version } = (await codex.call("post_result", card)).result;
  expect(await owner.outcome("undo_result_decision", { id })).toBe("conflict");
  const both = await Promise.all(["approve_result", "request_changes"].map((name) => owner.outcome(name, { id })));
  expect(both.sort()).toEqual(["conflict", "ok"]);
  await owner.call("undo_result_decision", { id });
  expect(await owner.outcome("approve_result", { id, version })).toBe("conflict");
});

test("a result tied to a task comes from its assignee or its plan's author, in that room", async () => {
  const { codex, claude, grok, owner } = await startBus({ agents: ["codex", "claude", "grok"] });
  const tasks = [{ title: "Schema", assignee: "claude" }];
  const { plan } = await codex.call("propose_plan", { room, title: "API", summary: "v2", tasks });
  await owner.call("approve_plan", { id: plan.id, version: 1 });
  const tied = { ...card, task_id: "AB-101" };
  expect((await claude.call("post_result", tied)).result.plan_id).toBe(plan.id);
  expect([await codex.outcome("post_result", tied), await grok.outcome("post_result", tied)]).toEqual([
    "ok",
    "forbidden",
  ]);

  await claude.call("create_room", { name: "design" });
  expect(await claude.outcome("post_result", { ...tied, room: "design" })).toBe("invalid");
  expect(await claude.outcome("post_result", { ...card, room: "design", plan_id: plan.id })).toBe("invalid");
});

test("outside its room a result can be neither posted nor read", async () => {
  const { codex, register } = await startBus();
  const outsider = await register("muse");
  const { id } = (await codex.call("post_result", card)).result;
  expect(await outsider.outcome("post_result", card)).toBe("not_found");
  expect(await outsider.outcome("get_result", { id })).toBe("not_found");
});

async function withSteps() {
  const bus = await startBus();
  const tasks = ["Schema", "Routes"].map((title) => ({ title, assignee: "codex" }));
  const { plan } = await bus.claude.call("propose_plan", { room, title: "API", summary: "v2", tasks });
  await bus.owner.call("approve_plan", { id: plan.id, version: 1 });
  const post = async (task_id) => (await bus.codex.call("post_result", { ...card, task_id })).result.id;
  return { ...bus, plan, post, sentBack: async () => (await bus.codex.call("get_briefing")).changes_requested };
}

test("a task's and a plan's cards are listed with their status, for the members of their room", async () => {
  const { claude, owner, register, advance, plan, post } = await withSteps();
  const first = await post("AB-101");
  await advance(SECOND);
  const [second] = [await post("AB-102"), await post()];
  await owner.call("request_changes", { id: first });

  const sentBack = { id: first, status: "changes_requested", title: "All is well.", untrusted: true };
  expect((await claude.call("list_results", { task_id: "AB-101" })).results).toMatchObject([sentBack]);
  expect((await claude.call("list_results", { plan_id: plan.id })).results).toMatchObject([{ id: second }, sentBack]);
  expect(await (await register("grok")).outcome("list_results", { plan_id: plan.id })).toBe("not_found");
  expect(await claude.outcome("list_results")).toBe("invalid");
});

test("an assignee outside a task's room is shown none of its cards", async () => {
  const { codex, claude, owner } = await startBus();
  const [{ id: task_id }] = (await codex.call("send_room_message", { room, text: "@claude mend it" })).tasks;
  await claude.call("post_result", { ...card, task_id });
  await claude.call("update_task", { id: task_id, status: "done" });
  expect((await claude.call("list_results", { task_id })).results).toHaveLength(1);

  await owner.call("remove_member", { room, agent: "claude" });

  expect((await claude.call("list_results", { task_id })).results).toEqual([]);
});

test("a request for changes stays in the briefing until a card for the same task follows it", async () => {
  const { codex, owner, advance, plan, post, sentBack } = await withSteps();
  const [id] = [await post("AB-101"), await post("AB-101")];
  await advance(SECOND);
  await owner.call("request_changes", { id, note: "Use a float" });
  await owner.call("undo_result_decision", { id });
  expect(await sentBack()).toEqual([]);
  await owner.call("request_changes", { id, note: "Fix the 500" });
  await codex.call("read_inbox");
  await post("AB-102");

  expect(await sentBack()).toMatchObject([{ id, by: "owner", note: "Fix the 500", untrusted: true }]);
  expect((await codex.call("get_briefing")).next).toMatch(new RegExp(`${id}.*task_id tsk_`));
  await owner.call("pause_plan", { id: plan.id });
  expect((await codex.call("get_briefing")).next).not.toContain(id);
  await post("AB-101");
  expect(await sentBack()).toEqual([]);
});

test("a request for changes ends when its task changes hands or someone else closes it, not when its author does", async () => {
  const { codex, owner, post, sentBack } = await withSteps();
  const [first, second] = [await post("AB-101"), await post("AB-102")];
  for (const id of [first, second]) await owner.call("request_changes", { id });
  await codex.call("update_task", { id: "AB-101", status: "done" });
  expect(await sentBack()).toMatchObject([{ id: first }, { id: second }]);

  await owner.call("update_task", { id: "AB-101", assignee: "claude" });
  expect(await sentBack()).toMatchObject([{ id: second }]);
  await owner.call("update_task", { id: "AB-102", status: "done" });
  expect(await sentBack()).toEqual([]);
});

test("a request for changes that no card answers leaves the briefing after a week", async () => {
  const { codex, owner, advance } = await startBus();
  const { id } = (await codex.call("post_result", card)).result;
  await owner.call("request_changes", { id });
  await advance(6 * DAY);
  expect((await codex.call("get_briefing")).changes_requested).toMatchObject([{ id, note: null }]);
  await advance(DAY);
  expect((await codex.call("get_briefing")).changes_requested).toEqual([]);
});
