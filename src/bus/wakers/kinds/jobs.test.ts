import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "#kernel";
import { startBus, startBusWithWaker, texts, untilDelivery } from "#test";

/** A bridge with one job, whose result is whatever `bridge.result` is at the time. */
async function startWithMuse(settings) {
  const bridge = { result: { body: { status: "queued" } } };
  const bus = await startBusWithWaker({
    kind: "muse",
    options: { bridge_url: "https://bridge.example.com/", api_key: "the-key" },
    answer: ({ method }) => (method === "POST" ? { status: 202, body: { id: "job_1" } } : bridge.result),
    settings,
  });
  const sent = await bus.ask("Plan a dinner");
  await untilDelivery(bus.codex, sent, "delivered");
  return Object.assign(bus, {
    sent,
    /** Gives the job this result, and resolves to the request once the bus has polled it. */
    async report(body, status = 200) {
      bridge.result = { status, body };
      await bus.advance(0);
      await bus.advance(30 * SECOND);
      return bus.codex.call("get_message", sent);
    },
    inbox: () => bus.codex.call("read_inbox", { since: 0 }),
  });
}

test("an agent of type fake answers requests with no set-up, and does not answer notes", async () => {
  const bus = await startBus({ agents: ["codex"] });
  await bus.register("echo", { type: "fake" });

  expect(await bus.codex.call("send_message", { to: "echo", text: "hi", kind: "note" })).toMatchObject({
    delivery: "inbox",
  });
  const sent = await bus.codex.call("send_message", { to: "echo", text: "ping" });

  await untilDelivery(bus.codex, sent, "replied");
  expect((await bus.codex.call("read_inbox")).messages).toMatchObject([
    { from: "echo", kind: "reply", text: "fake: ping", in_reply_to: sent.message_id, hop: 1, untrusted: true },
  ]);
});

test("the fake waker replies after the number of polls that it was given", async () => {
  const bus = await startBusWithWaker({ kind: "fake", options: { prefix: "echo", reply_after_polls: 3 } });
  const sent = await bus.ask("x".repeat(300));

  await bus.pass(5 * MINUTE);

  expect(await bus.app.services.db.selectFrom("wakes").select("polls").execute()).toEqual([{ polls: 3 }]);
  await untilDelivery(bus.codex, sent, "replied");
  expect(texts(await bus.codex.call("read_inbox"))).toEqual([`echo: ${"x".repeat(199)}…`]);
});

test("an agent of type muse has no waker until one is set", async () => {
  const bus = await startBus({ agents: ["codex"] });
  await bus.register("muse", { type: "muse" });

  expect(await bus.codex.call("send_message", { to: "muse", text: "hi" })).toMatchObject({ delivery: "inbox" });
});

test("a Muse job's progress is stored once, across a restart, and its answer is the reply", async () => {
  const bus = await startWithMuse();

  expect(await bus.report({ status: "running", progress: ["Reading"] })).toMatchObject({ external_ref: "job_1" });
  await bus.restart();
  await bus.report({ status: "running", progress: [] });
  await bus.report({ status: "running", progress: ["Reading", "Choosing"] });
  const request = await bus.report({ status: "completed", text: "Soup\0", progress: ["Reading", "Choosing", "Done"] });

  expect(request).toMatchObject({ delivery: "replied", progress: ["Reading", "Choosing", "Done"] });
  expect((await bus.inbox()).messages).toMatchObject([{ from: "claude", kind: "reply", text: "Soup\uFFFD" }]);
  const [start, ...polls] = bus.calls;
  expect(start).toMatchObject({
    url: "https://bridge.example.com/v1/jobs",
    headers: { authorization: "Bearer the-key" },
  });
  expect(JSON.parse(start.body)).toEqual({
    prompt: expect.stringContaining("BODY ---\nPlan a dinner\n--- END"),
    timeout_seconds: 900,
  });
  expect(new Set(polls.map(({ method, url }) => `${method} ${url}`))).toEqual(
    new Set(["GET https://bridge.example.com/v1/jobs/job_1/result"]),
  );
});

test("a job that ends without an answer leaves the request in the inbox, and says why once", async () => {
  for (const [body, status, error] of [
    [{ status: "failed", error: "signed out" }, 200, "its job ended as failed: signed out"],
    [{ status: "expired" }, 200, "its job ended as expired"],
    [{ status: "completed", text: " " }, 200, "its job ended without an answer"],
    ["<html>", 200, "the bridge's answer is not a job's result"],
    ["", 404, "it answered HTTP 404"],
  ]) {
    const bus = await startWithMuse();

    expect(await bus.report(body, status)).toMatchObject({ delivery: "inbox" });
    await bus.advance(HOUR);

    expect(await bus.notices()).toMatchObject([{ error, untrusted: true }]);
    expect(await bus.claude.outcome("reply", { message_id: bus.sent.message_id, text: "By hand" })).toBe("ok");
  }
});

test("a job outlives a bridge that is down for a while", async () => {
  const bus = await startWithMuse();

  for (let poll = 0; poll < 8; poll++) expect(await bus.report("", 503)).toMatchObject({ delivery: "delivered" });

  expect(await bus.report({ status: "completed", text: "Soup" })).toMatchObject({ delivery: "replied" });
});

test.each([
  ["has replied with the tool", ({ claude, sent }) => claude.call("reply", { ...sent, text: "First" }), "reply"],
  ["has let the request expire", (bus) => bus.advance(7 * HOUR), "error"],
])("polling ends, and the job's answer is dropped, once the agent %s", async (_what, close, kind) => {
  const bus = await startWithMuse();
  await close(bus);
  await bus.advance(0);
  const calls = bus.calls.length;

  await bus.report({ status: "completed", text: "Second" });

  expect(bus.calls).toHaveLength(calls);
  expect((await bus.inbox()).messages).toMatchObject([{ kind }]);
});

test("an answer past the limit of a message is cut between characters, and says so", async () => {
  const bus = await startWithMuse({ MAX_BODY_BYTES: 200 });

  await bus.report({ status: "completed", text: "👨‍👩‍👧".repeat(50) });

  const [text] = texts(await bus.inbox());
  expect(text).toMatch(/^(👨‍👩‍👧)+…\n\n\(Cut short: the answer was 900 bytes\.\)$/u);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(200);
});

test("an answer that the pair cap refuses is kept by its job, and stored once the cap eases", async () => {
  const bus = await startWithMuse({ RATE_LIMIT_MAX: 1000, PAIR_CAP: 2 });
  for (const text of ["one", "two"]) await bus.claude.call("send_message", { to: "codex", text, kind: "note" });

  expect(await bus.report({ status: "completed", text: "Soup" })).toMatchObject({ delivery: "delivered" });
  await bus.advance(2 * HOUR);

  await untilDelivery(bus.codex, bus.sent, "replied");
});
