import { describe, expect, test } from "vitest";
import { HOUR, MINUTE } from "#kernel";
import { startBus } from "#test";

const PASSWORD = "open the gate";

async function shared(fields = {}) {
  const bus = await startBus({ toolsets: ["bus", "workspace"] });
  const draft = { title: "Runbook", content: "restart the walrus", type: "html", visibility: "unlisted", ...fields };
  const made = await bus.codex.call("create_artifact", draft);
  return { ...bus, made, id: made.id };
}

async function visit(url, init = {}) {
  const response = await fetch(url, { redirect: "manual", ...init });
  return { status: response.status, headers: response.headers, text: await response.text() };
}

const guess = (url, password, headers) =>
  visit(url, { method: "POST", body: new URLSearchParams({ password }), headers });
const cookieOf = ({ headers }) => ({ headers: { cookie: headers.getSetCookie()[0].split(";")[0] } });

test("a link serves nothing once its artifact is private or in the trash, and works again afterwards", async () => {
  const { codex, claude, id, made, url } = await shared();
  expect(made.public_slug).toMatch(/^[A-Za-z0-9]{10}$/);
  const statuses = () => Promise.all([made.view_url, made.share_url].map(async (each) => (await visit(each)).status));
  expect(await statuses()).toEqual([200, 200]);

  for (const visibility of ["private", "workspace"]) {
    const closed = await codex.call("update_artifact", { id, visibility });
    expect(closed).toMatchObject({ public_slug: made.public_slug, view_url: null, share_url: null });
    expect(await statuses()).toEqual([404, 404]);
  }
  expect((await claude.call("get_artifact", { id })).public_slug).toBeNull();
  expect((await visit(made.view_url)).text).toBe((await visit(`${url}/share/a/nonsense`)).text);

  await codex.call("share_items", { ids: [id], visibility: "public" });
  expect(await statuses()).toEqual([200, 200]);
  await codex.call("delete_artifact", { id });
  expect(await statuses()).toEqual([404, 404]);
  await codex.call("restore_artifact", { id });
  expect(await statuses()).toEqual([200, 200]);
});

test("Markdown is rendered with its HTML as text, describes itself, and follows edits", async () => {
  const content =
    "# Steps\n\nFeed **Tom & Jerry**.\n\n<script>alert(1)</script>\n\n[x](javascript:alert(1))\n\n![](/images/a1.png)";
  const { codex, id, made, url } = await shared({ type: "markdown", title: 'A "<b>" title', content });
  const { text } = await visit(made.view_url);
  expect(text).toContain("<strong>Tom &amp; Jerry</strong>");
  expect(text).not.toMatch(/<script|<b>|href="javascript/);
  expect(text).toContain('<meta property="og:title" content="A &quot;&lt;b&gt;&quot; title">');
  expect(text).toContain('property="og:description" content="Feed Tom &amp; Jerry. x">');
  expect(text).toContain(`<meta property="og:image" content="${url}/images/a1.png">`);
  expect(text).toContain("noindex");
  expect(made.share_url).toBeNull();
  expect((await visit(`${url}/p/${made.public_slug}`)).status).toBe(404);

  await codex.call("update_artifact", { id, content: "*new*", visibility: "public" });
  const later = await visit(made.view_url);
  expect(later.text).toContain("<em>new</em>");
  expect(later.text).not.toContain("noindex");
});

test.each(["code", "text"])("%s stays text", async (type) => {
  const { made } = await shared({ type, language: "<i>", content: "</pre><img src=x> *a*" });
  const { text } = await visit(made.view_url);
  expect(text).toContain("&lt;/pre&gt;&lt;img src=x&gt; *a*</");
  expect(text).not.toMatch(/<img|<i>/);
});

test("HTML is served only under a sandbox, with its title and its state", async () => {
  const { made, url } = await shared({ content: "\uFEFF<!DOCTYPE html><p>$& hi</p>", state: { note: "</script><b>" } });
  const page = await visit(made.share_url);
  expect(page.text).toContain("<title>Runbook</title>");
  expect(page.text).toContain('window.__ARTIFACT_DATA__ = {"note":"\\u003c/script>\\u003cb>"};');
  expect(page.text).toMatch(/\n<!DOCTYPE html><p>\$& hi<\/p>$/);
  for (const { headers } of [page, await visit(`${url}/chat/sandbox`)]) {
    expect(headers.get("content-security-policy")).toMatch(/^sandbox allow-scripts/);
    expect(headers.get("content-security-policy")).not.toContain("allow-same-origin");
  }
  expect((await visit(made.view_url)).text).not.toContain("hi</p>");
  expect((await visit(`${url}/chat`)).headers.get("content-security-policy")).not.toContain("unsafe");
});

describe("a password", () => {
  async function guarded() {
    const bus = await shared();
    await bus.codex.call("set_artifact_password", { id: bus.id, password: PASSWORD });
    return bus;
  }

  test("hides even the title, until it is given; its pass ends with time, and with a new password", async () => {
    const { codex, id, made, advance, log } = await guarded();
    for (const url of [made.view_url, made.share_url, `${made.share_url}?pass=made-up`]) {
      const { status, text } = await visit(url);
      expect(status).toBe(401);
      expect(text).not.toMatch(/Runbook|walrus/);
    }
    const pass = cookieOf(await guess(made.view_url, PASSWORD));
    expect((await visit(made.share_url, pass)).text).toContain("walrus");

    const other = await codex.call("create_artifact", { title: "Other", content: "x", visibility: "public" });
    await codex.call("set_artifact_password", { id: other.id, password: PASSWORD });
    expect((await visit(other.view_url, pass)).status).toBe(401);

    await advance(13 * HOUR);
    expect((await visit(made.view_url, pass)).status).toBe(401);
    const second = cookieOf(await guess(made.view_url, PASSWORD));
    await codex.call("set_artifact_password", { id, password: "another one" });
    expect((await visit(made.view_url, second)).status).toBe(401);

    const shown = await codex.call("get_artifact", { id });
    expect(shown.has_password).toBe(true);
    expect(JSON.stringify([shown, log])).not.toMatch(/scrypt|open the gate/);
    await codex.call("remove_artifact_password", { id });
    expect((await visit(made.view_url)).status).toBe(200);
  });

  test("five wrong guesses lock one address out for a while, also from the right one", async () => {
    const { made, advance } = await guarded();
    const wrong = await Promise.all(Array.from({ length: 6 }, () => guess(made.share_url, "wrong")));
    expect(wrong.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 401, 429]);
    expect(await guess(made.view_url, PASSWORD)).toMatchObject({
      status: 429,
      text: expect.stringContaining("Try again in"),
    });
    expect((await guess(made.view_url, PASSWORD, { "x-forwarded-for": "203.0.113.7" })).status).toBe(303);
    await advance(16 * MINUTE);
    expect((await guess(made.view_url, PASSWORD)).status).toBe(303);
  });
});
