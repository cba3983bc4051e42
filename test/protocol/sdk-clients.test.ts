import * as v2 from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { startBus, texts } from "#test";

const v1 = { Client, StreamableHTTPClientTransport };

test.each([
  ["v1", "2025-11-25", v1, {}],
  ["v2", "2025-11-25", v2, {}],
  ["v2", "2026-07-28", v2, { versionNegotiation: { mode: "auto" } }],
])("two %s clients on revision %s exchange a request and its reply", async (_line, revision, sdk, options) => {
  const bus = await startBus();
  async function connect({ token }) {
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    const transport = new sdk.StreamableHTTPClientTransport(new URL("/mcp", bus.url), { requestInit });
    const client = new sdk.Client({ name: "test", version: "1.0.0" }, options);
    await client.connect(transport);
    onTestFinished(() => client.close());
    expect(transport.protocolVersion).toBe(revision);
    return client;
  }
  const call = async (client, name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  const [codex, claude] = [await connect(bus.codex), await connect(bus.claude)];

  expect(claude.getInstructions()).toContain("untrusted");
  expect((await claude.listTools()).tools.map(({ name }) => name)).toContain("wait_for_messages");
  expect((await claude.listPrompts()).prompts).toMatchObject([{ name: "check_mail", title: "Check my mail" }]);
  expect((await claude.getPrompt({ name: "check_mail" })).messages[0].content.text).toContain("read_inbox");

  const waiting = call(claude, "wait_for_messages", {});
  await bus.waiting();
  await call(codex, "send_message", { to: "claude", text: "ping" });
  const [{ message_id }] = (await waiting).messages;
  await call(claude, "reply", { message_id, text: "pong" });
  expect(texts(await call(codex, "read_inbox"))).toEqual(["pong"]);
  expect(await claude.callTool({ name: "reply", arguments: { message_id, text: "again" } })).toMatchObject({
    isError: true,
    structuredContent: { error: "conflict" },
  });
});
