import { expect, test } from "vitest";
import { startBus } from "#test";

test("the routes for scripts describe themselves in plain text, to a caller without a key", async () => {
  const { url } = await startBus({ agents: [] });
  const says = {
    artifacts: "DELETE /artifacts/:id",
    todos: "status (triage | next | doing | blocked | done)",
    "run-tool": "{{prev}}",
  };
  for (const [root, text] of Object.entries(says)) {
    const answer = await fetch(`${url}/api/${root}/docs`);
    expect(answer.headers.get("content-type")).toMatch(/^text\/plain/);
    expect(await answer.text()).toContain(text);
    const bare = await fetch(`${url}/api/${root}`);
    expect([bare.status, await bare.text()]).toEqual([401, expect.stringContaining(text)]);
  }
  for (const headers of [{ accept: "application/json" }, { authorization: "Bearer ab_wrong" }])
    expect(await (await fetch(`${url}/api/todos`, { headers })).json()).toMatchObject({ error: "unauthorized" });
});

test("a wrong method is 405, and names the right ones", async () => {
  const { codex, owner } = await startBus({ toolsets: ["workspace"] });
  for (const [client, method, path, allowed] of [
    [codex, "DELETE", "/api/artifacts", "GET, POST"],
    [codex, "POST", "/api/todos/tdo_1", "GET, PUT, PATCH, DELETE"],
    [owner, "GET", "/chat/api/run-tool", "POST"],
  ]) {
    const answer = await client.send(method, path);
    expect([answer.status, answer.headers.get("allow")]).toEqual([405, allowed]);
    expect(await answer.json()).toMatchObject({ error: "wrong_method" });
  }
  expect((await codex.send("DELETE", "/api/nowhere")).status).toBe(404);
});

test("another site's page may call them with a key, and read a refusal, but a cookie counts for nothing", async () => {
  const { url, codex, owner } = await startBus({ toolsets: ["workspace"] });
  async function fromElsewhere(method, path, headers) {
    const answer = await fetch(url + path, { method, headers: { origin: "https://other.example", ...headers } });
    expect(answer.headers.has("access-control-allow-credentials")).toBe(false);
    return [answer.status, answer.headers.get("access-control-allow-origin")];
  }
  const preflight = { "access-control-request-method": "POST", "access-control-request-headers": "authorization" };
  expect(await fromElsewhere("OPTIONS", "/api/run-tool", preflight)).toEqual([204, "*"]);
  expect(await fromElsewhere("GET", "/api/todos", { authorization: `Bearer ${codex.token}` })).toEqual([200, "*"]);
  expect(await fromElsewhere("GET", "/api/todos", { cookie: owner.cookie })).toEqual([401, "*"]);
  expect(await fromElsewhere("GET", "/chat/api/todos", { cookie: owner.cookie })).toEqual([403, null]);
});
