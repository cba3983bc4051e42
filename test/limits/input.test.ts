import { once } from "node:events";
import { expect, test } from "vitest";
import { startCapped } from "./capped.ts";

const MAX_REQUEST_BYTES = 2 << 20;
const rpc = (method, params) => `{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}`;
const nested = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
const mail = (metadata) => `{"to":"claude","text":"hello","metadata":${metadata}}`;
const statusOf = async (socket) => Number(String((await once(socket, "data"))[0]).split(" ")[1]);

test("a message, a request and its headers are taken up to their size, and refused past it", async () => {
  const server = await startCapped();
  const send = (text) => server.codex.outcome("send_message", { to: "claude", text });
  expect([await send("é".repeat(8192)), await send(`${"é".repeat(8192)}.`)]).toEqual(["ok", "too_long"]);
  expect(await server.post("/api/send", mail("{}").padEnd(MAX_REQUEST_BYTES))).toMatchObject({ status: 200 });

  for (const path of ["/api/send", "/mcp", "/token", "/a2a/claude", "/chat/api/login"]) {
    const socket = await server.connection();
    socket.write(server.head(`POST ${path}`, `content-length: ${MAX_REQUEST_BYTES + 1}`));
    expect(await statusOf(socket), "refused before any of the body is sent").toBe(413);
  }

  const endless = await server.connection();
  endless.write(server.head("POST /mcp", "transfer-encoding: chunked"));
  endless.write(`10000\r\n${" ".repeat(0x10000)}\r\n`.repeat(40));
  expect(await statusOf(endless), "refused without waiting for the end").toBe(413);

  const wordy = await server.connection();
  wordy.write(server.head("GET /api/inbox", `x-filler: ${"x".repeat(17_000)}`));
  expect(await statusOf(wordy)).toBe(431);
  await server.expectAlive();
});

test("arguments may nest 32 deep, and a request that is all nesting, or all items, is refused within the caps", async () => {
  const server = await startCapped();
  expect(await server.post("/api/send", mail(nested(31)))).toMatchObject({ status: 200 });
  expect(await server.post("/api/send", mail(nested(32)))).toMatchObject({ status: 400 });

  const deep = nested(300_000);
  const manyKeys = `{${Array.from({ length: 150_000 }, (_, n) => `"${n}k":0`)}}`;
  const many = (item, count) => `[${Array(count).fill(item)}]`;
  const part = (data) => `{"message":{"messageId":"1","role":"ROLE_USER","parts":[{"data":${data}}],"metadata":{}}}`;
  const requests = [
    ["/api/send", mail(deep)],
    ["/api/send", mail(JSON.stringify(nested(200_000)))],
    ["/api/send", mail(manyKeys)],
    ["/api/send", `${"[".repeat(1e6)}${"]".repeat(1e6)}`],
    ["/api/send", `{"to":"${"x".repeat(2e6)}","text":"hello"}`],
    ["/mcp", rpc("tools/call", `{"name":"send_message","arguments":${mail(deep)}}`)],
    ["/mcp", rpc("tools/call", `{"name":"${"x".repeat(2e6)}"}`)],
    ["/mcp", rpc("tools/call", `{"name":"ack_message","arguments":{"ids":${many("0", 900_000)}}}`)],
    ["/mcp", rpc("tools/call", `{"name":"propose_plan","arguments":{"tasks":${many("{}", 600_000)}}}`)],
    ["/mcp", rpc("initialize", `{"protocolVersion":"2025-06-18","capabilities":{"experimental":${deep}}}`)],
    ["/mcp", many(rpc("tools/list", "{}"), 30_000)],
    ["/a2a/claude", rpc("SendMessage", part(deep))],
    ["/register", `{"redirect_uris":${many("0", 900_000)}}`],
    ["/register", deep],
  ];
  for (const [path, body] of requests) {
    const { status, text } = await server.post(path, body);
    const about = `${path} ${body.slice(0, 110)}`;
    expect.soft(status, about).toBeLessThan(500);
    expect.soft(text.slice(0, 2000), about).toMatch(/"error":[{"]/);
    expect.soft(text.slice(0, 2000), about).not.toMatch(/internal|call stack/i);
    expect.soft(text.length, `${about} is not sent back`).toBeLessThan(10_000);
  }
  await server.expectAlive();
});
