import { expect, test } from "vitest";
import { MINUTE } from "#kernel";
import { startBus, texts } from "#test";

const agentNamed = async (client, name) => (await client.call("list_agents")).agents.find((each) => each.name === name);

test("a key is ab_ and 256 random bits, and only its hash is stored", async () => {
  const { admin, app } = await startBus();
  const { token } = await admin("register_agent", { name: "grok", idempotency_key: "k" });
  expect(Buffer.from(/^ab_([\w-]+)$/.exec(token)[1], "base64url")).toHaveLength(32);
  for (const table of ["api_keys", "members", "events", "idempotency_keys"]) {
    expect(JSON.stringify(await app.services.db.selectFrom(table).selectAll().execute())).not.toContain(token);
  }
});

test.each([
  ["codex", "conflict"],
  ["@Codex", "conflict"],
  ["owner", "conflict"],
  ["9lives", "invalid"],
  ["two words", "invalid"],
  ["a".repeat(65), "invalid"],
])("the name %s cannot be registered: %s", async (name, code) => {
  const { owner } = await startBus();
  expect(await owner.outcome("register_agent", { name })).toBe(code);
});

test("a revoked agent is shut out and hidden, and its name comes back with a new key and its old mail", async () => {
  const { codex, claude, admin, register } = await startBus();
  await codex.call("send_message", { to: "claude", text: "still here" });
  await admin("revoke_agent", { name: "claude" });
  expect(await claude.outcome("whoami")).toBe("unauthorized");
  expect(await agentNamed(codex, "claude")).toBeUndefined();
  expect(await codex.outcome("send_message", { to: "claude", text: "hello" })).toBe("not_found");

  const reborn = await register("claude");
  expect(texts(await reborn.call("read_inbox"))).toEqual(["still here"]);
  expect(await claude.outcome("whoami")).toBe("unauthorized");
});

test("the owner cannot be revoked", async () => {
  const { owner } = await startBus();
  expect(await owner.outcome("revoke_agent", { name: "owner" })).toBe("invalid");
});

test("revoking one key leaves the member's others, and frees the key's name", async () => {
  const { codex, owner, withToken } = await startBus();
  const laptop = withToken((await owner.call("create_key", { name: "laptop", agent: "codex" })).token);
  expect(await laptop.call("whoami")).toMatchObject({ agent: "codex" });
  expect(await owner.outcome("create_key", { name: "laptop", agent: "claude" })).toBe("conflict");

  await owner.call("revoke_key", { name: "laptop" });
  expect([await laptop.outcome("whoami"), await codex.outcome("whoami")]).toEqual(["unauthorized", "ok"]);
  expect((await owner.call("list_keys")).keys.map(({ name }) => name)).toEqual(["claude", "codex"]);
  expect(await owner.outcome("create_key", { name: "laptop", agent: "claude" })).toBe("ok");
});

test("a key that is revoked while it waits is given no more mail", async () => {
  const bus = await startBus();
  const leaked = bus.withToken((await bus.admin("create_key", { name: "leaked", agent: "codex" })).token);
  const page = await bus.wokenBy(leaked, async () => {
    await bus.admin("revoke_key", { name: "leaked" });
    await bus.claude.call("send_message", { to: "codex", text: "the new password" });
  });
  expect(page.messages).toEqual([]);
});

test("a member sets its status, and leaving the text out clears it", async () => {
  const { codex, claude } = await startBus();
  await codex.call("set_status", { status: "busy", text: "on the parser" });
  expect(await agentNamed(claude, "codex")).toMatchObject({
    type: "inbox",
    status: "busy",
    status_text: "on the parser",
    waker: false,
    untrusted: true,
  });
  await codex.call("set_status", { status: "available" });
  expect(await agentNamed(claude, "codex")).toMatchObject({ status: "available", status_text: null });
  expect(await codex.outcome("set_status", { status: "asleep" })).toBe("invalid");
});

test("any call makes a member present for two minutes, but the command line's use of its name does not", async () => {
  const { codex, claude, app, advance } = await startBus();
  await (await app.commandLine("codex"))("whoami", {});
  expect(await agentNamed(claude, "codex")).toMatchObject({ last_seen: null, online: false });

  await codex.call("whoami");
  const { last_seen, online } = await agentNamed(claude, "codex");
  expect(online).toBe(true);
  await advance(3 * MINUTE);
  expect(await agentNamed(claude, "codex")).toMatchObject({ last_seen, online: false });
  await codex.call("whoami");
  expect(Date.parse((await agentNamed(claude, "codex")).last_seen)).toBeGreaterThan(Date.parse(last_seen));
});

test("a change of toolsets holds from the agent's next call", async () => {
  const { codex, owner } = await startBus();
  await owner.call("update_agent", { name: "codex", toolsets: ["workspace"] });
  expect(await codex.outcome("read_inbox")).toBe("forbidden");
  await owner.call("update_agent", { name: "codex", toolsets: ["bus", "workspace"] });
  expect(await codex.outcome("read_inbox")).toBe("ok");
});

test("the rate limit counts a member's calls over all its keys and surfaces, and holds up nobody else", async () => {
  const settings = { RATE_LIMIT_MAX: 3, RATE_LIMIT_WINDOW_SECONDS: 3600 };
  const { codex, claude, owner, admin, withToken } = await startBus({ settings });
  const secondKey = withToken((await admin("create_key", { agent: "codex" })).token);
  for (const client of [codex, codex.over("rest"), secondKey]) await client.call("whoami");

  expect(await secondKey.outcome("send_message", { to: "claude", text: "one too many" })).toBe("rate_limited");
  const refused = await codex.send("GET", "/api/whoami");
  expect(refused.status).toBe(429);
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
  expect(texts(await claude.call("read_inbox"))).toEqual([]);
  for (let call = 0; call < 4; call++) await owner.call("whoami");
});
