import { expect, test } from "vitest";
import { HOUR } from "#kernel";
import { startBus, texts } from "#test";

/** codex has sent claude one message. */
async function withMessage(kind = "request") {
  const bus = await startBus();
  const { message_id } = await bus.codex.call("send_message", { to: "claude", text: "review it", kind });
  const delivery = async () => (await bus.codex.call("get_message", { message_id })).delivery;
  return { ...bus, message_id, delivery };
}

test("acking a request closes it and tells its sender once, and it can still be replied to", async () => {
  const { codex, claude, message_id, delivery } = await withMessage();
  expect(await claude.call("ack_message", { message_id })).toMatchObject({ unanswered: 0 });
  await claude.call("ack_message", { id: message_id });
  expect(await delivery()).toBe("acked");
  expect(texts(await claude.call("read_inbox"))).toEqual([]);
  expect((await codex.call("read_inbox")).messages).toMatchObject([{ kind: "note", in_reply_to: message_id }]);

  await claude.call("reply", { message_id, text: "on second thoughts" });
  expect(await delivery()).toBe("replied");
});

test("acking a note tells nobody", async () => {
  const { codex, claude, message_id } = await withMessage("note");
  await claude.call("ack_message", { ids: [message_id] });
  expect(texts(await codex.call("read_inbox"))).toEqual([]);
});

test("several messages are acked together or not at all", async () => {
  const { codex, claude, message_id, delivery } = await withMessage();
  const second = await codex.call("send_message", { to: "claude", text: "and this" });
  expect(await claude.outcome("ack_message", {})).toBe("invalid");
  expect(await claude.outcome("ack_message", { ids: [message_id, "msg_unknown"] })).toBe("not_found");
  expect(await delivery()).toBe("inbox");
  expect(await claude.call("ack_message", { ids: [message_id, second.message_id] })).toMatchObject({ unanswered: 0 });
});

test("an unanswered request expires after six hours, its sender is told, and a late reply is redirected", async () => {
  const { codex, claude, message_id, delivery, advance } = await withMessage();
  await claude.call("read_inbox");
  await advance(5.9 * HOUR);
  expect(await delivery()).toBe("inbox");
  await advance(0.2 * HOUR);
  expect(await delivery()).toBe("expired");

  expect((await codex.call("read_inbox")).messages).toMatchObject([{ kind: "error", in_reply_to: message_id, hop: 0 }]);
  expect(await claude.call("read_inbox")).toMatchObject({ messages: [], unanswered: 0 });
  expect(await claude.attempt("reply", { message_id, text: "late" })).toEqual({
    code: "conflict",
    detail: expect.stringContaining("send_message"),
  });
});

test("a request that expired unseen is still shown, once", async () => {
  const { claude, advance } = await withMessage();
  await advance(7 * HOUR);
  expect((await claude.call("read_inbox")).messages).toMatchObject([{ delivery: "expired", new: true }]);
  expect(await claude.call("read_inbox")).toMatchObject({ messages: [], unacknowledged: [] });
});

test("each request expires at its own time, across a restart, and an answered one never does", async () => {
  const bus = await startBus({ settings: { REPLY_TIMEOUT_HOURS: 0.5 } });
  const send = (text) => bus.codex.call("send_message", { to: "claude", text });
  const deliveries = async () =>
    (await bus.claude.call("read_inbox", { since: 0 })).messages.map(({ delivery }) => delivery);
  await bus.claude.call("reply", { ...(await send("answered")), text: "yes" });
  await send("early");
  await bus.advance(0.3 * HOUR);
  await send("late");
  await bus.restart();

  await bus.advance(0.3 * HOUR);
  expect(await deliveries()).toEqual(["replied", "expired", "inbox"]);
  await bus.advance(0.3 * HOUR);
  expect(await deliveries()).toEqual(["replied", "expired", "expired"]);
});

test("a backlog of overdue requests all expire", async () => {
  const { admin, claude, advance } = await startBus();
  await Promise.all(Array.from({ length: 105 }, () => admin("send_message", { to: "claude", text: "hello" })));
  await advance(7 * HOUR);
  expect(await claude.call("status")).toMatchObject({ counts: { expired: 105 }, unanswered: 0 });
});

test("progress restarts the clock, and shows on the message but in no inbox", async () => {
  const { codex, claude, message_id, delivery, advance } = await withMessage();
  await advance(5 * HOUR);
  for (const text of ["reading", "testing"]) {
    expect(await claude.call("report_progress", { message_id, text })).toMatchObject({ message_id, recorded: true });
  }
  expect(await codex.call("get_message", { message_id })).toMatchObject({
    progress: ["reading", "testing"],
    untrusted: true,
  });
  expect(texts(await codex.call("read_inbox"))).toEqual([]);

  await advance(5 * HOUR);
  expect(await delivery()).toBe("inbox");
  await advance(2 * HOUR);
  expect(await delivery()).toBe("expired");
  expect(await claude.outcome("report_progress", { message_id, text: "still here" })).toBe("conflict");
});

test("a progress line holds at most 1,000 characters, and only a request takes one", async () => {
  const { claude, message_id } = await withMessage("note");
  expect(await claude.outcome("report_progress", { message_id, text: "x".repeat(1001) })).toBe("too_long");
  expect(await claude.outcome("report_progress", { message_id, text: "x" })).toBe("invalid");
});

test("a note waits for ever to be seen, and closes by itself six hours after that", async () => {
  const { codex, claude, delivery, advance } = await withMessage("note");
  await advance(100 * HOUR);
  expect((await claude.call("read_inbox")).messages).toMatchObject([{ new: true, delivery: "inbox" }]);
  await advance(5 * HOUR);
  expect((await claude.call("read_inbox")).unacknowledged).toHaveLength(1);
  await advance(2 * HOUR);
  expect((await claude.call("read_inbox")).unacknowledged).toEqual([]);
  expect(await delivery()).toBe("acked");
  expect(texts(await codex.call("read_inbox"))).toEqual([]);
});
