import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { mcpRequest, startBus, texts } from "#test";

const PUBLIC_URL = "https://bus.example.com";

/** Not `fetch`, which would not send another Host. Every request goes to the server under test. */
async function statusOf(bus, method, path, headers, body) {
  const sent = request(bus.url + path, { method, headers: { "content-type": "application/json", ...headers } });
  const [answer] = await once(sent.end(body && JSON.stringify(body)), "response");
  return answer.resume().statusCode;
}

test("only the public host name and loopback are answered, but /health answers under any", async () => {
  const bus = await startBus({ settings: { PUBLIC_URL } });
  const under = (host, path = "/api/whoami") =>
    statusOf(bus, "GET", path, { host, authorization: `Bearer ${bus.codex.token}` });
  for (const host of ["bus.example.com", "Bus.Example.com:443", "localhost:8080", "[::1]:8080"]) {
    expect(await under(host), host).toBe(200);
  }
  for (const host of ["other.example", "bus.example.com.other.example", "127.0.0.1.other.example"]) {
    expect(await under(host), host).toBe(403);
  }
  expect(await under("other.example", "/health")).toBe(200);
});

test("MCP refuses a foreign Origin even with a valid key, and challenges a caller without one", async () => {
  const bus = await startBus({ settings: { PUBLIC_URL } });
  const { headers, body } = mcpRequest("tools/call", { name: "whoami" });
  const call = (more) =>
    statusOf(bus, "POST", "/mcp", { ...headers, authorization: `Bearer ${bus.codex.token}`, ...more }, body);
  for (const origin of [PUBLIC_URL, bus.url]) expect(await call({ origin }), origin).toBe(200);
  for (const origin of ["https://other.example", "http://bus.example.com", "null", "http://127.0.0.1:1"]) {
    expect(await call({ origin }), origin).toBe(403);
  }
  expect(await call({ origin: "http://localhost", host: "bus.example.com" })).toBe(403);

  const challenge = await fetch(`${bus.url}/mcp`, { method: "POST", headers, body: JSON.stringify(body) });
  expect([challenge.status, challenge.headers.get("www-authenticate")]).toEqual([
    401,
    expect.stringMatching(/^Bearer /),
  ]);
});

test("a cookie counts only in JSON requests from this server's own pages", async () => {
  const bus = await startBus();
  const { cookie } = bus.owner;
  const post = (headers) =>
    statusOf(bus, "POST", "/chat/api/rooms/general/messages", { cookie, ...headers }, { text: "hi" });
  expect(await post({ origin: "https://other.example" })).toBe(403);
  expect(await post({ origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await post({ "sec-fetch-site": "same-site" })).toBe(403);
  expect(await post({ "content-type": "text/plain" })).toBe(400);
  expect(await statusOf(bus, "GET", "/chat/api/inbox", { cookie, "sec-fetch-site": "cross-site" })).toBe(403);
  expect(await statusOf(bus, "POST", "/chat/api/login", { origin: "https://other.example" }, { password: "x" })).toBe(
    403,
  );
  expect(texts(await bus.codex.call("read_room", { room: "general" }))).toEqual([]);

  expect(await post({ origin: bus.url, "sec-fetch-site": "same-origin" })).toBe(200);
});
