import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { standIn, until } from "#test";
import { sendPinned } from "./pinned-request.ts";
import { Unreachable } from "./url-guard.ts";

// Every connection here goes to a server that the test has started on loopback.
const send = (url, request = {}) =>
  sendPinned(new URL(url), ["127.0.0.1"], { maxBytes: 1000, signal: new AbortController().signal, ...request });

test("it connects to the given address, and keeps the name in the Host header", async () => {
  const server = await standIn((_request, response) => response.writeHead(201, { "x-seen": ["a", "b"] }).end("made"));
  const host = `pinned.invalid:${new URL(server.url).port}`;

  const response = await send(`http://${host}/path?q=1#fragment`, { method: "POST", body: "héllo" });

  expect(server.requests).toMatchObject([{ method: "POST", url: "/path?q=1", headers: { host }, body: "héllo" }]);
  expect([response.status, response.headers.get("x-seen"), response.body.toString()]).toEqual([201, "a,b", "made"]);
});

test("an answer's header that is not ASCII does not turn a success into a failure", async () => {
  const server = await standIn((_request, response) =>
    response.socket.end("HTTP/1.1 200 OK\r\nx-served-by: 東京\r\ncontent-length: 0\r\n\r\n"),
  );

  expect((await send(server.url)).status).toBe(200);
});

test("an endless answer fails at the limit, or is cut there if the caller asks", async () => {
  const server = await standIn((_request, response) => response.write("x".repeat(5000)));

  await expect(send(server.url)).rejects.toThrow("longer than 1000 bytes");
  expect((await send(server.url, { truncate: true })).body).toHaveLength(1000);
});

test("a failure says whether the request may have arrived", async () => {
  const server = await standIn((_request, response) => response.destroy());

  await expect(send(server.url.replace("http:", "https:"))).rejects.toThrow(Unreachable);
  expect(server.requests).toEqual([]);
  await expect(send(server.url)).rejects.toSatisfy((error) => !(error instanceof Unreachable));
  expect(server.requests).toHaveLength(1);
});

test.each([
  ["a handshake", "https", true],
  ["an answer", "http", false],
])("the signal ends the wait for %s that never comes", async (_what, scheme, isUnreachable) => {
  let heard = false;
  const silent = createServer((socket) =>
    socket
      .on("error", () => {})
      .on("data", () => {
        heard = true;
      }),
  );
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => silent.close());
  const caller = new AbortController();

  const sending = send(`${scheme}://127.0.0.1:${silent.address().port}`, { signal: caller.signal }).catch((e) => e);
  await until(() => heard);
  caller.abort(new Error("out of time"));

  const error = await sending;
  expect([error.message, error instanceof Unreachable]).toEqual(["out of time", isUnreachable]);
});
