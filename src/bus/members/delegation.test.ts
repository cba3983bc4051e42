import { expect, test } from "vitest";
import { startBus, texts } from "#test";

/** `both` is a key of `holder` that may also act as claude. */
async function withSharedKey(holder = "codex") {
  const bus = await startBus({ agents: ["codex", "claude", "grok"] });
  const { token } = await bus.admin("create_key", { name: "both", agent: holder, allow: ["claude"] });
  return { ...bus, both: bus.withToken(token) };
}

test.each(["mcp", "rest"])("over %s, as_agent acts as any agent that the key allows, and no other", async (surface) => {
  const { both, codex, grok } = await withSharedKey();
  const client = both.over(surface);
  expect(await client.call("whoami")).toMatchObject({ agent: "codex", allowed_agents: ["codex", "claude"] });
  await client.call("send_message", { to: "grok", text: "hello", as_agent: "@Claude" });
  expect((await grok.call("read_inbox")).messages).toMatchObject([{ from: "claude" }]);

  for (const as_agent of ["grok", "owner", "nobody"]) {
    expect(await client.outcome("read_inbox", { as_agent })).toBe("forbidden");
  }
  expect(await codex.over(surface).outcome("whoami", { as_agent: "codex" })).toBe("ok");
  expect(await codex.over(surface).outcome("whoami", { as_agent: "claude" })).toBe("forbidden");
});

test("as_agent is listed only for a key that allows several agents", async () => {
  const { both, codex } = await withSharedKey();
  const listedFor = async (client) =>
    (await client.rpc("tools/list")).result.tools.map((tool) => tool.inputSchema.properties.as_agent?.enum.join());
  expect(new Set(await listedFor(both))).toEqual(new Set(["codex,claude"]));
  expect(new Set(await listedFor(codex))).toEqual(new Set([undefined]));
});

test("a reply or progress line is made as the request's recipient, if the key allows that", async () => {
  const { both, grok } = await withSharedKey();
  const { message_id } = await grok.call("send_message", { to: "claude", text: "ping" });
  await both.call("report_progress", { message_id, text: "thinking" });
  await both.call("reply", { message_id, text: "pong" });
  expect((await grok.call("read_inbox")).messages).toMatchObject([{ from: "claude", text: "pong" }]);
});

test("as_agent never names a person, not even with that person's key", async () => {
  const { both, owner } = await withSharedKey("owner");
  expect(await both.outcome("whoami", { as_agent: "owner" })).toBe("forbidden");
  expect(await owner.outcome("whoami", { as_agent: "claude" })).toBe("forbidden");
  expect(await owner.outcome("create_key", { agent: "codex", allow: ["owner"] })).toBe("invalid");
});

test("a person's key acts under their name, but reads nobody else's threads", async () => {
  const { both, codex, grok, owner } = await withSharedKey("owner");
  await both.call("send_message", { to: "grok", text: "by key" });
  await owner.call("send_message", { to: "grok", text: "by cookie" });
  expect((await grok.call("read_inbox")).messages).toMatchObject([
    { from: "owner", via: "key" },
    { from: "owner", via: "browser" },
  ]);

  const { thread_id } = await codex.call("send_message", { to: "grok", text: "between us" });
  expect(await both.outcome("get_thread", { thread_id })).toBe("not_found");
  expect(texts(await owner.call("get_thread", { thread_id }))).toEqual(["between us"]);
});

test("revoking an agent takes it from the keys that could act as it, for good", async () => {
  const { both, admin, register } = await withSharedKey();
  await admin("revoke_agent", { name: "claude" });
  expect(await both.outcome("read_inbox", { as_agent: "claude" })).toBe("forbidden");
  await register("claude");
  expect(await both.outcome("read_inbox", { as_agent: "claude" })).toBe("forbidden");
  expect(await both.outcome("read_inbox")).toBe("ok");
});

test("the agent that is acted as brings its own toolsets", async () => {
  const { both, owner } = await withSharedKey();
  await owner.call("update_agent", { name: "claude", toolsets: ["workspace"] });
  expect(await both.outcome("read_inbox", { as_agent: "claude" })).toBe("forbidden");
});
