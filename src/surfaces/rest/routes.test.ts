import { expect, test } from "vitest";
import { startBus, texts } from "#test";

/** The status and body of a request whose body is given as it goes on the wire. */
async function raw(bus, path, body, init = {}) {
  const headers = { authorization: `Bearer ${bus.codex.token}`, ...init.headers };
  const answer = await fetch(bus.url + path, { method: "POST", body, duplex: "half", ...init, headers });
  return [answer.status, await answer.json()];
}

const failure = (status, error) => [status, { error, detail: expect.any(String) }];

test("mail and the board have their plain paths, with arguments in the query or the body", async () => {
  const { codex, claude } = await startBus();
  async function json(client, method, path, body) {
    const answer = await client.send(method, `/api${path}`, body);
    expect(answer.status, path).toBe(200);
    return answer.json();
  }
  const { message_id, thread_id } = await json(codex, "POST", "/send", { to: "claude", text: "ping" });
  expect(texts(await json(claude, "GET", "/inbox?since=&limit=5&wait=1&as_agent="))).toEqual(["ping"]);
  await json(claude, "POST", `/messages/${message_id}/progress`, { text: "thinking" });
  await json(claude, "POST", "/reply", { message_id, text: "pong" });
  expect(await json(codex, "GET", `/messages/${message_id}`)).toMatchObject({ progress: ["thinking"] });
  expect(texts(await json(codex, "GET", `/threads/${thread_id}`))).toEqual(["ping", "pong"]);

  await json(codex, "PUT", "/board/a/b", { value: "v", key: "ignored" });
  expect(await json(claude, "GET", "/board/a/b")).toMatchObject({ entry: { value: "v" } });
  expect((await json(claude, "GET", "/board?prefix=a/")).entries).toHaveLength(1);
  await json(codex, "POST", "/rooms/general/messages", { text: "hello" });
  expect(texts(await json(claude, "GET", "/rooms/%23general/messages"))).toEqual(["hello"]);
  for (const path of ["/agents", "/whoami", "/status", "/needs-you"]) await json(codex, "GET", path);
});

test("each error has its status, and the same object as over MCP", async () => {
  const bus = await startBus({ settings: { MAX_HOPS: 1, ROOM_AGENT_CAP: 1, MAX_BODY_BYTES: 10 } });
  const post = (path, body, init) => raw(bus, `/api${path}`, JSON.stringify(body), init);
  const note = { to: "claude", text: "hi" };
  const [, { thread_id }] = await post("/send", note);
  await post("/send", { ...note, thread_id });
  await post("/rooms/general/messages", note);

  expect(await post("/send", {})).toEqual(failure(400, "invalid"));
  expect(await post("/send", note, { headers: { authorization: "" } })).toEqual(failure(401, "unauthorized"));
  expect(await post("/send", { ...note, as_agent: "claude" })).toEqual(failure(403, "forbidden"));
  expect(await post("/nowhere", note)).toEqual(failure(404, "not_found"));
  expect(await post("/rooms", { name: "general" })).toEqual(failure(409, "conflict"));
  expect(await post("/rooms/general/messages", note)).toEqual(failure(409, "paused"));
  expect(await post("/send", { ...note, thread_id })).toEqual(failure(409, "hop_limit"));
  expect(await post("/send", { ...note, text: "x".repeat(11) })).toEqual(failure(413, "too_long"));

  const lost = { to: "nobody", text: "hi" };
  const { result } = await bus.codex.rpc("tools/call", { name: "send_message", arguments: lost });
  expect(await post("/send", lost)).toEqual([404, result.structuredContent]);
});

test("a body that is not one JSON object, or is too large, is refused and stores nothing", async () => {
  const bus = await startBus();
  for (const body of ['{"to":"claude","text":"hi"', "to=claude&text=hi", "[]", '"hi"']) {
    expect(await raw(bus, "/api/send", body), body).toEqual(failure(400, "invalid"));
  }
  const latin1 = Buffer.from('{"to":"claude","text":"caf\u00e9"}', "latin1");
  expect(await raw(bus, "/api/send", latin1)).toEqual(failure(400, "invalid"));

  const huge = JSON.stringify({ to: "claude", text: "hi", padding: "x".repeat(2_100_000) });
  expect(await raw(bus, "/api/send", huge)).toEqual(failure(413, "too_long"));
  expect(await raw(bus, "/api/send", new Blob([huge]).stream())).toEqual(failure(413, "too_long"));
  expect(texts(await bus.claude.call("read_inbox"))).toEqual([]);
});

test("a body is read as curl and Windows send it: under any content type, and after a byte-order mark", async () => {
  const bus = await startBus();
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  await raw(bus, "/api/send", '\uFEFF{"to":"claude",\r\n"text":"caf\u00e9"}\r\n', { headers });
  expect(texts(await bus.claude.call("read_inbox"))).toEqual(["caf\u00e9"]);
});

test("a HEAD request marks no mail as seen", async () => {
  const { codex, claude } = await startBus();
  await codex.call("send_message", { to: "claude", text: "ping" });
  await claude.send("HEAD", "/api/inbox");
  expect((await claude.call("read_inbox")).messages).toMatchObject([{ new: true }]);
});

test("/health is open, and says nothing more than that all is well", async () => {
  const { url } = await startBus();
  expect(await (await fetch(`${url}/health`)).json()).toEqual({ ok: true, service: "agent-bus", database: "up" });
});
