import fc from "fast-check";
import { expect, test } from "vitest";
import { authenticateKey } from "#bus/members";
import { MCP_REVISION, startBus } from "#test";
import { plainCall } from "./plain-call.ts";
import { createSdkHandler } from "./sdk-handler.ts";

const RESERVED = "io.modelcontextprotocol/";
const junk = fc.jsonValue({ maxDepth: 2 });
const absent = fc.constant(undefined);
/** Mostly as a client would send it, so that a request often has one fault or none. */
const mostly = (right, ...wrong) =>
  fc.oneof({ weight: 20, arbitrary: right }, { weight: 1, arbitrary: fc.oneof(absent, ...wrong) });

// Each gives the same result when it is repeated.
const calls = fc.oneof(
  fc.record({ name: fc.constantFrom("whoami", "list_rooms", "approve_plan", "no_such_tool", "two words") }),
  fc.record({
    name: fc.constantFrom("read_room", "board_get"),
    arguments: fc.dictionary(fc.constantFrom("room", "key", "limit"), junk),
  }),
  fc.constant({ name: "inbox", arguments: { peek: true } }),
  fc.nat().map((key) => ({ name: "send_message", arguments: { to: "claude", text: "Hello", idempotency_key: key } })),
);

const envelope = fc.record({
  [`${RESERVED}protocolVersion`]: mostly(fc.constant(MCP_REVISION), fc.constant("2025-11-25"), junk),
  [`${RESERVED}clientCapabilities`]: mostly(
    fc.constantFrom({}, { roots: { listChanged: true } }, { sampling: {}, elicitation: { form: {}, url: {} } }),
    fc.dictionary(fc.constantFrom("roots", "sampling", "elicitation", "extensions"), junk),
  ),
  [`${RESERVED}clientInfo`]: mostly(
    fc.constant({ name: "client", version: "1" }),
    fc.record({ name: junk, version: junk }),
  ),
  [`${RESERVED}logLevel`]: mostly(absent, fc.constant("info"), junk),
});

const requests = fc.tuple(calls, fc.boolean()).chain(([call, is2026]) =>
  fc.record({
    headers: fc.record({
      "content-type": mostly(
        fc.constantFrom("application/json", "application/json; charset=utf-8"),
        fc.constant("text/plain"),
      ),
      "mcp-protocol-version": mostly(
        is2026 ? fc.constant(MCP_REVISION) : fc.constantFrom(undefined, "2025-03-26", "2025-06-18", "2025-11-25"),
        fc.constantFrom(MCP_REVISION, "2025-11-25", "2024-11-05", "2031-01-01"),
      ),
      "mcp-method": mostly(is2026 ? fc.constant("tools/call") : absent, fc.constantFrom("tools/call", "tools/list")),
      "mcp-name": mostly(is2026 ? fc.constant(call.name) : absent, fc.constant("status")),
    }),
    body: fc.record({
      jsonrpc: mostly(fc.constant("2.0"), junk),
      id: mostly(fc.oneof(fc.integer(), fc.string()), junk),
      method: fc.constant("tools/call"),
      params: fc.record({
        name: mostly(fc.constant(call.name), junk),
        arguments: mostly(fc.constant(call.arguments), fc.constantFrom([], "{}", 7)),
        task: mostly(absent, fc.constant({ ttl: 1000 })),
        _meta: fc
          .tuple(mostly(is2026 ? envelope : absent, envelope), mostly(fc.option(fc.nat(), { nil: undefined }), junk))
          .map(([meta, progressToken]) => (progressToken === undefined ? meta : { ...meta, progressToken })),
      }),
    }),
  }),
);

/** In the 2025 revisions the SDK frames its answer as an event stream, which a client reads alike. */
async function answerOf(response) {
  const text = await response.text();
  return { status: response.status, message: JSON.parse(/^data: (.*)$/m.exec(text)?.[1] ?? (text || "null")) };
}

test("a call that skips the SDK gets the answer that the SDK would give", async () => {
  const { app, url, codex, claude } = await startBus();
  await claude.call("send_message", { to: "codex", text: "Some mail to read" });
  await codex.call("read_inbox");
  const credential = await authenticateKey(app.services, codex.token);
  const sdk = createSdkHandler(app.dispatcher);
  const plainByRevision = { 2025: 0, 2026: 0 };

  const property = fc.asyncProperty(requests, async (request) => {
    const { headers, body } = JSON.parse(JSON.stringify(request));
    if (!plainCall((name) => headers[name], body)) return;
    plainByRevision[headers["mcp-protocol-version"] === MCP_REVISION ? 2026 : 2025]++;

    const served = await answerOf(await codex.send("POST", "/mcp", body, { headers }));
    const expected = await sdk(new Request(`${url}/mcp`, { method: "POST", headers }), credential, body);
    expect(served).toEqual(await answerOf(expected));
  });
  await fc.assert(property, { seed: 20260728, numRuns: 600 });

  expect(plainByRevision[2025]).toBeGreaterThan(100);
  expect(plainByRevision[2026]).toBeGreaterThan(100);
});
