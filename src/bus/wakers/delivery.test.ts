import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "#kernel";
import { heldAnswer, startBusWithWaker, until, untilDelivery, WEBHOOK } from "#test";

const refusing = () => ({ status: 403 });
const down = () => ({ status: 503 });

test("a message goes from pending through sending to delivered, and is still new in the inbox", async () => {
  const held = heldAnswer();
  const { codex, claude, ask } = await startBusWithWaker({ answer: () => held.answer });

  const sent = await ask();
  expect(sent).toMatchObject({ delivery: "pending", recipient: { waker: true } });
  await untilDelivery(codex, sent, "sending");
  held.give({});

  expect(await untilDelivery(codex, sent, "delivered")).toMatchObject({ seen_at: null });
  expect(await claude.call("read_inbox")).toMatchObject({ messages: [{ new: true }], unanswered: 1 });
  await claude.call("reply", { message_id: sent.message_id, text: "Done" });
  await untilDelivery(codex, sent, "replied");
});

test("a wake that is refused leaves the message in the inbox, and its sender is told once", async () => {
  const bus = await startBusWithWaker({ answer: refusing });

  const { message_id } = await bus.ask();
  await bus.pass(HOUR, 20 * MINUTE);

  expect(bus.calls).toHaveLength(1);
  expect((await bus.claude.call("read_inbox")).messages).toMatchObject([{ message_id, delivery: "inbox", new: true }]);
  expect(await bus.notices()).toMatchObject([
    {
      kind: "note",
      from: "claude",
      in_reply_to: message_id,
      error: "it answered HTTP 403",
      text: `Could not wake claude (it answered HTTP 403); it will see your request ${message_id} when it next checks.`,
    },
  ]);
});

test("two dead wakers do not report each other in a loop", async () => {
  const bus = await startBusWithWaker({ answer: refusing });
  await bus.admin("set_waker", { name: "codex", kind: "webhook", options: WEBHOOK });

  await bus.ask();
  await bus.advance(0);
  expect(bus.calls).toHaveLength(1);

  // The request expires, and the server's notice of that cannot wake codex either.
  await bus.advance(7 * HOUR);
  expect(bus.calls).toHaveLength(2);
  expect((await bus.claude.call("read_inbox")).messages).toMatchObject([{ kind: "request" }]);
});

test.each([
  ["accepted", {}],
  ["refused", { status: 403 }],
])("a reply that overtakes a wake stands, though the wake is then %s", async (_outcome, answer) => {
  const held = heldAnswer();
  const bus = await startBusWithWaker({ answer: () => held.answer });
  const { message_id } = await bus.ask();
  await until(() => bus.calls.length === 1);

  await bus.claude.call("reply", { message_id, text: "Done" });
  held.give(answer);
  await bus.advance(0);

  expect(await bus.codex.call("get_message", { message_id })).toMatchObject({ delivery: "replied" });
  expect(await bus.notices()).toEqual([]);
});

test("mail that is handled between attempts is not tried again", async () => {
  const bus = await startBusWithWaker({ answer: () => ({ status: 503, headers: { "retry-after": "600" } }) });
  const { message_id } = await bus.ask();
  await bus.advance(0);

  await bus.claude.call("ack_message", { id: message_id });
  await bus.advance(HOUR);

  expect(bus.calls).toHaveLength(1);
  expect((await bus.admin("list_wakes")).wakes).toMatchObject([{ state: "skipped", attempts: 1 }]);
});

test("a receiver that hangs delays neither sends nor another member's wake", async () => {
  const held = heldAnswer();
  const bus = await startBusWithWaker({ answer: ({ url }) => (url === WEBHOOK.url ? held.answer : {}) });
  await bus.admin("set_waker", { name: "codex", kind: "webhook", options: { ...WEBHOOK, url: `${WEBHOOK.url}/2` } });
  const stuck = [await bus.ask("one"), await bus.ask("two"), await bus.ask("three")];

  await untilDelivery(bus.claude, await bus.claude.call("send_message", { to: "codex", text: "hi" }), "delivered");

  held.give({});
  await untilDelivery(bus.codex, stuck[2], "delivered");
  const previews = bus.calls.filter(({ url }) => url === WEBHOOK.url).map(({ body }) => JSON.parse(body).preview);
  expect(previews).toEqual(["one", "two", "three"]);
});

test("a wake that was waiting for its retry survives a restart", async () => {
  const bus = await startBusWithWaker({
    answer: (_request, count) => (count === 1 ? { status: 429, headers: { "retry-after": "600" } } : {}),
  });
  const sent = await bus.ask();
  await bus.advance(0);

  await bus.restart();
  await bus.advance(10 * MINUTE);

  await untilDelivery(bus.codex, sent, "delivered");
  expect(bus.calls).toHaveLength(2);
});

test("when a server is lost in a call, another repeats it with the same id, and the late outcome is ignored", async () => {
  const held = heldAnswer();
  const bus = await startBusWithWaker({ answer: (_request, count) => (count === 1 ? held.answer : {}) });
  const sent = await bus.ask();
  await until(() => bus.calls.length === 1);

  const other = await bus.secondServer();
  await until(async () => (await other.advance(2 * MINUTE)) || bus.calls.length === 2);
  held.give({ status: 403 });
  await bus.advance(0);

  expect(bus.calls[1].headers["webhook-id"]).toBe(bus.calls[0].headers["webhook-id"]);
  await untilDelivery(bus.codex, sent, "delivered");
  expect(await bus.notices()).toEqual([]);
});

test("two servers on one database deliver each message once", async () => {
  const bus = await startBusWithWaker();
  const other = await bus.secondServer();
  const senders = [bus.codex, other.withToken(bus.codex.token)];

  const sent = await Promise.all(
    Array.from({ length: 12 }, (_, n) => senders[n % 2].call("send_message", { to: "claude", text: `${n}` })),
  );
  for (const each of sent) await untilDelivery(bus.codex, each, "delivered");
  await Promise.all([bus.advance(0), other.advance(0)]);

  expect(bus.calls.map(({ body }) => JSON.parse(body).messageId).sort()).toEqual(
    sent.map(({ message_id }) => message_id).sort(),
  );
});

test("a paused agent is woken only when it is resumed", async () => {
  const bus = await startBusWithWaker();
  await bus.owner.call("pause_agent", { name: "claude" });
  const sent = await bus.ask();
  await bus.advance(HOUR);
  expect(bus.calls).toEqual([]);
  expect(await bus.owner.outcome("test_waker", { id: bus.waker.id })).toBe("paused");

  await bus.owner.call("resume_agent", { name: "claude" });

  await untilDelivery(bus.codex, sent, "delivered");
  await bus.advance(MINUTE);
  expect(bus.calls).toHaveLength(1);
});

test("a resumed agent is woken for the request that it was answering when it was paused", async () => {
  const bus = await startBusWithWaker();
  await untilDelivery(bus.codex, await bus.ask(), "delivered");
  await bus.owner.call("pause_agent", { name: "claude" });

  await bus.owner.call("resume_agent", { name: "claude" });

  await bus.advance(0);
  expect((await until(() => bus.calls[1])).body).toContain("Resumed you");
});

test("removing a waker sends its backlog back to the inbox, and later mail goes straight there", async () => {
  const bus = await startBusWithWaker({ answer: down });
  const sent = await bus.ask();

  await bus.admin("clear_waker", { name: "claude" });

  await untilDelivery(bus.codex, sent, "inbox");
  expect(await bus.ask()).toMatchObject({ delivery: "inbox", recipient: { waker: false } });
  await bus.advance(HOUR);
  expect(await bus.notices()).toMatchObject([{ error: "its waker was removed" }]);
});

test("a mended URL gets what the wrong one did not", async () => {
  const mended = { ...WEBHOOK, url: `${WEBHOOK.url}/mended` };
  const bus = await startBusWithWaker({ answer: ({ url }) => (url === mended.url ? {} : down()) });
  const sent = await bus.ask();
  await bus.advance(0);

  await bus.admin("set_waker", { name: "claude", kind: "webhook", options: mended });
  await bus.advance(5 * MINUTE);

  await untilDelivery(bus.codex, sent, "delivered");
});

test("a name that is revoked and registered again does not wake its old receiver", async () => {
  const bus = await startBusWithWaker();
  await bus.admin("revoke_agent", { name: "claude" });
  await bus.register("claude");

  expect(await bus.ask("@claude hello")).toMatchObject({ delivery: "inbox" });
  await bus.advance(0);
  expect(bus.calls).toEqual([]);
});

test("finished wakes are forgotten after the retention period", async () => {
  const bus = await startBusWithWaker();
  await untilDelivery(bus.codex, await bus.ask(), "delivered");
  await bus.advance(DAY);
  expect((await bus.admin("list_wakes")).wakes).toHaveLength(1);

  await bus.advance(31 * DAY);

  expect((await bus.admin("list_wakes")).wakes).toEqual([]);
});
