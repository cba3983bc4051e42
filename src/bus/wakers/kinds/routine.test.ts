import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "#kernel";
import { Unreachable } from "#runtime";
import { heldAnswer, startBusWithWaker, until, untilDelivery } from "#test";

const options = { trigger_id: "trig_01", token: "the-token" };
const SESSION = "https://claude.example.com/code/session_01";
const fired = () => ({ body: { type: "routine_fire", claude_code_session_url: SESSION } });
const start = (answer = fired, settings = {}) => startBusWithWaker({ kind: "routine", options, answer, settings });
const firstThenFired = (first) => (_request, count) => (count === 1 ? first() : fired());
const textOf = ({ body }) => JSON.parse(body).text;

/** Holds the waker while `send` runs, so that a slow machine cannot split the burst. */
async function burst({ owner }, send) {
  await owner.call("pause_agent", { name: "claude" });
  const sent = await send();
  await owner.call("resume_agent", { name: "claude" });
  return sent;
}

test("a request fires the routine with its envelope, and the message names the session", async () => {
  const bus = await start();

  const sent = await bus.ask("Review the parser", { subject: "Parser" });
  await bus.advance(2 * SECOND);

  expect(await untilDelivery(bus.codex, sent, "delivered")).toMatchObject({ external_ref: SESSION });
  expect(bus.calls).toMatchObject([
    {
      method: "POST",
      url: "https://api.anthropic.com/v1/claude_code/routines/trig_01/fire",
      headers: {
        authorization: "Bearer the-token",
        "anthropic-beta": "experimental-cc-routine-2026-04-01",
        "anthropic-version": "2023-06-01",
      },
    },
  ]);
  expect(textOf(bus.calls[0])).toContain("BODY ---\nSubject: Parser\n\nReview the parser\n--- END UNTRUSTED");
  expect(textOf(bus.calls[0])).toContain(`message_id=${sent.message_id}`);
});

test("a burst of mail and tasks waits two seconds and starts one session", async () => {
  const bus = await start();

  await burst(bus, async () => {
    await bus.ask("first");
    await bus.codex.call("send_room_message", { room: "general", text: "@claude second" });
    await bus.ask("third", { kind: "note" });
    const [{ next_attempt_at, created_at }] = (await bus.admin("list_wakes")).wakes;
    expect(Date.parse(next_attempt_at) - Date.parse(created_at)).toBe(2 * SECOND);
  });
  await bus.pass(2 * MINUTE);

  expect(bus.calls.map(textOf)).toEqual([expect.stringMatching(/first.*Task AB-101.*second.*third/s)]);
  for (const wake of (await bus.admin("list_wakes")).wakes)
    expect(wake).toMatchObject({ state: "delivered", ref: SESSION });
});

test("a reply that a running session has read starts no other, but a request that it has only read does", async () => {
  const bus = await start();
  const { claude, codex } = bus;
  const { message_id } = await claude.call("send_message", { to: "codex", text: "Do the tests pass?" });

  const reply = await codex.call("reply", { message_id, text: "They do" });
  await claude.call("read_inbox");
  await bus.pass(2 * MINUTE);
  expect(bus.calls).toEqual([]);
  expect(await codex.call("get_message", reply)).toMatchObject({ delivery: "inbox" });
  expect((await codex.call("read_inbox", { unread_only: false })).messages).toHaveLength(1);

  await bus.ask("Now release it");
  await claude.call("read_inbox");
  await bus.pass(2 * MINUTE);
  expect(bus.calls.map(textOf)).toEqual([expect.stringContaining("Now release it")]);
});

test("what does not fit one fire is pointed to, and fires no more", async () => {
  const bus = await start(fired, { MAX_BODY_BYTES: 100_000 });

  await burst(bus, () => Promise.all(["a", "b", "c"].map((letter) => bus.ask(letter.repeat(100_000)))));
  await bus.pass(2 * MINUTE);

  const [text, ...later] = bus.calls.map(textOf);
  expect(text.length).toBeLessThanOrEqual(65_536);
  expect(text).toMatch(/cut short\. get_message.*2 more did not fit here/s);
  expect(later).toEqual([]);
});

test.each([
  ["the connection breaks", () => Promise.reject(new Error("other side closed"))],
  ["time runs out", () => Promise.reject(new DOMException("late", "TimeoutError"))],
  ["a gateway answers 504", () => ({ status: 504 })],
])("a fire is never repeated after %s, since a session may have started", async (_what, first) => {
  const bus = await start(firstThenFired(first));

  const sent = await bus.ask();
  await bus.pass(HOUR, 20 * MINUTE);

  expect(bus.calls).toHaveLength(1);
  await untilDelivery(bus.codex, sent, "inbox");
  expect(await bus.notices()).toMatchObject([{ error: expect.stringContaining("outcome is unknown") }]);
});

test("a fire in which its server was lost is not repeated by another", async () => {
  const held = heldAnswer();
  const bus = await start(() => held.answer);
  await bus.ask();
  const firing = bus.advance(2 * SECOND);
  await until(() => bus.calls.length === 1);

  const other = await bus.secondServer();
  await until(async () => (await other.advance(2 * MINUTE)) ?? (await bus.notices()).length > 0);
  held.give(fired());
  await firing;
  await bus.advance(HOUR);

  expect(bus.calls).toHaveLength(1);
  expect(await bus.notices()).toMatchObject([{ error: expect.stringContaining("server stopped") }]);
});

test.each([
  ["no connection was made", () => Promise.reject(new Unreachable(new Error("refused")))],
  ["the API answers 503", () => ({ status: 503 })],
])("a fire is tried again when %s", async (_what, first) => {
  const bus = await start(firstThenFired(first));

  const sent = await bus.ask();
  await bus.pass(2 * MINUTE);

  await untilDelivery(bus.codex, sent, "delivered");
  expect(bus.calls).toHaveLength(2);
});

test.each([
  [400, "inbox"],
  [401, "inbox"],
  [200, "delivered"],
])("HTTP %i with a body that is not JSON is final, and leaves the message %s", async (status, delivery) => {
  const bus = await start(() => ({ status, body: "<html>" }));

  const sent = await bus.ask();
  await bus.pass(2 * MINUTE);

  await untilDelivery(bus.codex, sent, delivery);
  expect(bus.calls).toHaveLength(1);
});

test.each([
  ["seconds", () => "1200"],
  ["a date", (now) => new Date(now + 20 * MINUTE).toUTCString()],
])("Retry-After in %s holds later mail and tests too, across a restart", async (_form, header) => {
  const bus = await start(firstThenFired(() => ({ status: 429, headers: { "retry-after": header(bus.now()) } })));
  await bus.ask("first");
  await bus.advance(2 * SECOND);

  await bus.restart();
  await bus.ask("second");
  await bus.advance(18 * MINUTE);
  expect(await bus.owner.outcome("test_waker", bus.waker)).toBe("rate_limited");
  expect(bus.calls).toHaveLength(1);

  await bus.advance(2 * MINUTE);
  expect(bus.calls.slice(1).map(textOf)).toEqual([expect.stringMatching(/first.*second/s)]);
});

test("a routine fires 30 times an hour, however it is set again, and the rest goes out as one", async () => {
  const bus = await start();
  for (let count = 0; count < 30; count++) await bus.admin("test_waker", bus.waker);
  await bus.admin("clear_waker", { name: "claude" });
  await bus.admin("set_waker", { name: "claude", kind: "routine", options });

  const sent = [await bus.ask("first"), await bus.ask("second")];
  await bus.advance(55 * MINUTE);
  expect(bus.calls).toHaveLength(30);

  await bus.advance(5 * MINUTE);
  expect(bus.calls).toHaveLength(31);
  for (const each of sent) await untilDelivery(bus.codex, each, "delivered");
});

test("all routines together fire 100 times an hour", async () => {
  const bus = await start();
  for (let routine = 0; routine < 5; routine++) {
    await bus.admin("set_waker", { name: "claude", kind: "routine", options: { trigger_id: `trig_${routine}` } });
    const outcomes = await Promise.allSettled(Array.from({ length: 25 }, () => bus.admin("test_waker", bus.waker)));
    expect(new Set(outcomes.map(({ reason }) => reason?.code ?? "ok"))).toEqual(
      new Set([routine < 4 ? "ok" : "rate_limited"]),
    );
  }
  expect(bus.calls).toHaveLength(100);
});
