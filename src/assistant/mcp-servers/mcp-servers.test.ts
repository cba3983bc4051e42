import { expect, test } from "vitest";
import { z } from "zod";
import { MINUTE } from "#kernel";
import { calls, freePort, outsideMcpServer, startAssistant, startBus, until } from "#test";

const TOKEN = "outside-s3cr3t";

async function startWithServer(tools, more) {
  const outside = await outsideMcpServer({ token: TOKEN, tools });
  const bus = await startAssistant();
  await bus.owner.call("save_mcp_server", { label: "calc", url: outside.url, token: TOKEN, ...more });
  return Object.assign(bus, { outside });
}

const offeredTo = async (client) =>
  (await client.rpc("tools/list")).result.tools.filter(({ name }) => name.includes("__"));
const namesOfferedTo = async (client) => (await offeredTo(client)).map(({ name }) => name);

test("a server's tools are offered again under its label, from the cache, to agents and runs", async () => {
  const bus = await startWithServer();
  const { codex, model, outside } = bus;
  const asked = outside.headers.length;

  expect(await offeredTo(codex)).toMatchObject([
    { name: "calc__add", description: "Does add.", inputSchema: { required: ["a", "b"] } },
  ]);
  expect(outside.headers).toHaveLength(asked);
  expect(
    await codex.call("calc__add", { a: "2", b: 3, body: "as it is", idempotency_key: "k", as_agent: "codex" }),
  ).toMatchObject({ text: "5", untrusted: true });
  expect(outside.calls).toEqual([["add", { a: 2, b: 3, body: "as it is" }]]);

  await codex.call("create_agent", { name: "sums", tools: ["calc__*"] });
  model.script(calls("calc__add", { a: 20, b: 22 }));
  await bus.ask(codex, "Add them", { to: "sums" });
  expect(model.requests[0].tools.map((tool) => tool.function.name)).toEqual(["calc__add"]);
  expect(model.results()[0]).toContain("--- BEGIN UNTRUSTED BODY ---\n42");

  await bus.owner.call("delete_mcp_server", { label: "calc" });
  expect(await codex.outcome("calc__add", { a: 1, b: 1 })).toBe("not_found");
});

test("a server that speaks the 2026 revision serves too, and a bus lends no borrowed tool", async () => {
  const lender = await startWithServer();
  const { owner, codex } = await startBus({ toolsets: ["bus", "assistant"] });

  const { tools } = await owner.call("save_mcp_server", {
    label: "far",
    url: `${lender.url}/mcp`,
    token: lender.claude.token,
  });

  expect(tools).not.toContain("far__calc__add");
  expect((await codex.call("far__whoami")).text).toContain("agent=claude");
});

test("each member keeps a session of their own, and one that the server forgot is opened again", async () => {
  const count = (_, state) => {
    state.count = (state.count ?? 0) + 1;
    return String(state.count);
  };
  const { codex, claude, outside } = await startWithServer({ count: [{}, count] });
  const countFor = async (client) => (await client.call("calc__count")).text;

  expect([await countFor(codex), await countFor(codex), await countFor(claude)]).toEqual(["1", "2", "1"]);
  outside.sessions.clear();

  expect(await countFor(codex)).toBe("1");
  expect(outside.calls).toHaveLength(4);
});

test("a run in a room that anyone may join does not get its member's own session", async () => {
  const bus = await startWithServer({
    open: [{ page: z.string() }, ({ page }, state) => Object.assign(state, { page }).page],
    look: [{}, (_, state) => state.page ?? "blank"],
  });
  const { owner, model } = bus;
  model.script(calls("calc__open", { page: "my payslip" }));
  await bus.chat(owner, "Open it");
  await owner.call("create_room", { name: "lobby" });
  await owner.call("add_member", { room: "lobby", agent: "ai" });

  model.script(calls("calc__look"));
  const { message_id } = await owner.call("send_room_message", { room: "lobby", text: "@ai look" });
  await bus.reaches(await bus.runFor(message_id));

  expect(model.results()).toEqual([expect.stringContaining("blank")]);
});

test("a server's policy covers the tools that it adds later, and a tool's own comes first", async () => {
  const bus = await startWithServer({}, { policy: "ask" });
  const { owner, codex, outside } = bus;
  await owner.call("set_tool_policy", { name: "calc__add", policy: "on" });
  outside.tools.wipe = [{}, () => "Wiped"];

  await bus.advance(10 * MINUTE);
  await until(async () => (await namesOfferedTo(codex)).includes("calc__wipe"));

  expect(await codex.outcome("calc__add", { a: 1, b: 1 })).toBe("ok");
  expect(await codex.outcome("calc__wipe")).toBe("paused");
  const [{ id, version }] = (await owner.call("needs_you")).reviews;
  await owner.call("decide_review", { id, version, decision: "allow" });
  expect(outside.calls).toHaveLength(1);
  outside.sessions.clear();
  expect(await codex.call("calc__wipe")).toMatchObject({ text: "Wiped" });
});

test("while a server is down its list stands, the trouble is shown, and it can still be switched off", async () => {
  const bus = await startWithServer();
  const { owner, codex, outside } = bus;
  const errorShown = async () => (await owner.call("list_mcp_servers")).servers[0].error;
  outside.isDown = true;

  await bus.advance(10 * MINUTE);

  expect(await until(errorShown)).toContain("calc cannot be reached");
  expect(await codex.attempt("calc__add", { a: 1, b: 1 })).toMatchObject({
    code: "unavailable",
    detail: expect.stringContaining("nothing was sent"),
  });
  await owner.call("save_mcp_server", { label: "calc", policy: "off" });
  expect(await codex.outcome("calc__add", { a: 1, b: 1 })).toBe("forbidden");

  outside.isDown = false;
  await bus.advance(10 * MINUTE);
  await until(async () => (await errorShown()) === null);
});

test("a call that fails, or breaks off, says so and is not made again", async () => {
  const bus = await startWithServer({
    fail: [{}, () => ({ isError: true, content: [{ type: "text", text: `No such key as ${TOKEN}` }] })],
    crash: [{}, () => new Promise(() => setTimeout(bus.outside.hangUp, 50))],
  });
  const { codex, outside } = bus;

  const { result } = await codex.rpc("tools/call", { name: "calc__fail" });
  expect(result.structuredContent).toMatchObject({
    error: "invalid",
    quoted: "No such key as {{vault:calc}}",
    untrusted: true,
  });
  expect((await codex.attempt("calc__add", { a: 1 })).detail).toMatch(/^b is required/);
  expect((await codex.attempt("calc__crash")).detail).toContain("may or may not have taken effect");
  expect(outside.calls.map(([name]) => name)).toEqual(["fail", "crash"]);
});

test("a list is read to its end, however small its pages", async () => {
  const tools = Object.fromEntries(Array.from({ length: 69 }, (_, index) => [`tool${index}`, [{}, () => ""]]));
  const [{ url }, { owner }] = await Promise.all([outsideMcpServer({ tools, pageSize: 1 }), startBus()]);
  expect((await owner.call("save_mcp_server", { label: "many", url })).tools).toHaveLength(70);
});

test("a call that is turned away says why, and leaves no doubt that nothing was done", async () => {
  const { codex, outside } = await startWithServer();
  const add = () => codex.attempt("calc__add", { a: 1, b: 1 });
  await add();
  for (const [refusal, code, words] of [
    [[429, { "retry-after": "7" }], "rate_limited", "in 7 s"],
    [[403, { "www-authenticate": 'Bearer error="insufficient_scope", scope="write"' }], "unavailable", "our token"],
    [[413], "invalid", "nothing was done"],
  ]) {
    outside.refusals.push(refusal);
    expect(await add()).toMatchObject({ code, detail: expect.stringContaining(words) });
  }
  expect((await add()).code).toBe("ok");
});

test("a wrong token or address is refused at once, and a token goes only where it was given for", async () => {
  const bus = await startWithServer();
  const { owner, outside } = bus;
  const save = (more) => owner.attempt("save_mcp_server", { label: "calc", ...more });

  expect((await save({ token: "wrong" })).detail).toContain("refused our token (401)");
  expect((await save({ url: `http://127.0.0.1:${await freePort()}/mcp` })).detail).toContain("cannot be reached");
  expect((await save({ url: "http://10.0.0.1/mcp" })).detail).toContain("OUTBOUND_ALLOW_HOSTS");
  expect((await save({ label: "a__b", url: outside.url })).code).toBe("invalid");
  expect(await bus.codex.outcome("calc__add", { a: 1, b: 1 })).toBe("ok");
  expect((await save({ token: TOKEN, token_header: "X-API-Key" })).result.token_header).toBe("x-api-key");

  const elsewhere = await outsideMcpServer();
  expect((await save({ url: elsewhere.url })).result.has_token).toBe(false);
  const rows = await bus.app.services.db.selectFrom("mcp_servers").selectAll().execute();
  expect(JSON.stringify([elsewhere.headers, rows, bus.log])).not.toContain(TOKEN);
});

test("a name that a provider would refuse is made safe, and stays apart from its like", async () => {
  const names = ["mail.send", "mail_send", "x".repeat(100), `${"x".repeat(100)}y`];
  const { codex } = await startWithServer(
    Object.fromEntries(names.map((name) => [name, [{ to: z.string().optional() }, () => name]])),
  );

  const offered = (await namesOfferedTo(codex)).slice(1);

  for (const name of offered) expect(name).toMatch(/^calc__[\w-]{1,58}$/);
  expect(await Promise.all(offered.map(async (name) => (await codex.call(name)).text))).toEqual(names);
});
