import { expect, test } from "vitest";
import { DAY, HOUR } from "#kernel";
import { startBus, texts } from "#test";

/** codex has sent claude these texts, and `send` sends more. */
async function withMail(first, kind = "request") {
  const bus = await startBus();
  async function send(all, as = kind) {
    const sent = [];
    for (const text of all) sent.push(await bus.codex.call("send_message", { to: "claude", text, kind: as }));
    return sent;
  }
  return { ...bus, send, sent: await send(first), read: (input) => bus.claude.call("read_inbox", input) };
}

const numbers = (count) => Array.from({ length: count }, (_, index) => String(index + 1));
const newTexts = (page) => page.messages.filter((message) => message.new).map(({ text }) => text);

test("new mail comes oldest first, then the open requests seen before fill the page", async () => {
  const { read } = await withMail(["1", "2", "3"]);
  const first = await read({ limit: 2 });
  expect([newTexts(first), first.more, first.open_not_shown]).toEqual([["1", "2"], true, 1]);
  expect(await read({ limit: 2 })).toMatchObject({
    messages: [
      { text: "3", new: true },
      { text: "1", new: false },
    ],
    more: false,
    open_not_shown: 1,
    unanswered: 3,
  });
});

test("old mail never crowds out new mail, and never sets more", async () => {
  const { read, send } = await withMail(["1", "2", "3"]);
  await read();
  await send(["fresh"], "note");
  expect(await read({ limit: 1 })).toMatchObject({ messages: [{ text: "fresh" }], more: false, open_not_shown: 3 });
  expect(await read({ limit: 1 })).toMatchObject({ messages: [{ text: "1", new: false }], more: false });
});

test("other mail that was seen stays in unacknowledged, the latest ten, until it is acked", async () => {
  const { read, claude, sent } = await withMail(numbers(12), "note");
  expect((await read()).unacknowledged).toEqual([]);
  const { messages, unacknowledged } = await read();
  expect(messages).toEqual([]);
  expect(unacknowledged).toMatchObject(
    sent
      .slice(2)
      .map(({ message_id }, index) => ({ message_id, from: "codex", kind: "note", preview: `${index + 3}` })),
  );

  await claude.call("ack_message", { ids: unacknowledged.map(({ message_id }) => message_id) });
  expect((await read()).unacknowledged.map(({ preview }) => preview)).toEqual(["1", "2"]);
});

test("when two clients share a key, a reply that one read first is still found by the other", async () => {
  const { codex, claude } = await startBus();
  const [a, b] = [claude, claude.over("rest")];
  const { cursor } = await a.call("read_inbox");
  const { message_id } = await a.call("send_message", { to: "codex", text: "which port?" });
  await codex.call("reply", { message_id, text: "8080" });
  expect(texts(await b.call("read_inbox"))).toEqual(["8080"]);

  expect((await a.call("read_inbox")).unacknowledged).toMatchObject([{ kind: "reply", preview: "8080" }]);
  expect(texts(await a.call("read_inbox", { since: cursor }))).toEqual(["8080"]);
  expect(texts(await a.call("wait_for_messages", { since: cursor }))).toEqual(["8080"]);
});

test("simultaneous readers are never both shown a message as new", async () => {
  const { read } = await withMail(numbers(6));
  const pages = await Promise.all(numbers(6).map(() => read({ limit: 2 })));
  expect(pages.flatMap(newTexts).sort()).toEqual(numbers(6));
});

test("the same since gives the same mail again, in any state, and unread_only false reads from the start", async () => {
  const { read, claude, sent } = await withMail(["1", "2", "3"]);
  const { cursor } = await read({ limit: 1 });
  expect(texts(await read({ since: cursor }))).toEqual(["2", "3"]);
  await claude.call("reply", { ...sent[1], text: "yes" });
  await claude.call("ack_message", sent[2]);
  expect((await read({ since: cursor })).messages).toMatchObject([{ delivery: "replied" }, { delivery: "acked" }]);
  expect(texts(await read({ unread_only: false }))).toEqual(["1", "2", "3"]);
});

test("seen_at is when a read first returned the message, and a peek does not count", async () => {
  const { read, codex, sent, advance } = await withMail(["1"]);
  const seenAt = async () => (await codex.call("get_message", sent[0])).seen_at;
  expect(newTexts(await read({ peek: true }))).toEqual(["1"]);
  expect(await seenAt()).toBeNull();

  const [{ seen_at }] = (await read({ since: 0 })).messages;
  expect(Date.parse(seen_at)).toBeGreaterThan(0);
  await advance(HOUR);
  await read();
  expect(await seenAt()).toBe(seen_at);
});

test("a page holds 20 rows by default, and never more than 100", async () => {
  const { admin, owner } = await startBus();
  await Promise.all(numbers(101).map((text) => admin("send_message", { to: "owner", text, kind: "note" })));
  expect((await owner.call("read_inbox", { peek: true })).messages).toHaveLength(20);
  expect((await owner.call("read_inbox", { peek: true, limit: 500 })).messages).toHaveLength(100);
});

test("a page holds about 12,000 characters but always one whole row, and what it leaves out stays new", async () => {
  const long = ["a".repeat(5000), "b".repeat(5000), "c".repeat(16_000), "d"];
  const { read } = await withMail(long, "note");
  const pages = [await read(), await read(), await read()];
  expect(pages.map(newTexts)).toEqual([long.slice(0, 2), [long[2]], ["d"]]);
  expect(pages.map(({ more }) => more)).toEqual([true, true, false]);
  expect(texts(await read({ since: pages[0].cursor }))).toEqual([long[2]]);
});

test("since also takes an ISO time", async () => {
  const { read, send, advance, now } = await withMail(["yesterday"], "note");
  await advance(DAY);
  await send(["today"]);
  const anHourAgo = new Date(now() - HOUR).toISOString();
  expect(texts(await read({ since: anHourAgo }))).toEqual(["today"]);
  expect(texts(await read({ since: "2020-01-01T00:00:00+02:00" }))).toEqual(["yesterday", "today"]);
  await expect(read({ since: "last week" })).rejects.toThrow("invalid");
});

test.each(["read_inbox", "wait_for_messages"])(
  "%s with a since past the head reads as if it had none",
  async (name) => {
    const { claude } = await withMail(["1"]);
    const page = await claude.call(name, { since: 1_000_000 });
    expect(page).toMatchObject({ messages: [{ text: "1" }], reset: true });
    expect(await claude.call("read_inbox", { since: page.cursor })).not.toHaveProperty("reset");
  },
);

test("the inbox lists open and working tasks, and no room post", async () => {
  const { read, codex, claude } = await withMail([]);
  const post = async (text) => (await codex.call("send_room_message", { room: "general", text })).tasks[0];
  const [open, working, done] = [await post("@claude one"), await post("@claude two"), await post("@claude three")];
  await claude.call("update_task", { id: working.id, status: "working" });
  await claude.call("update_task", { id: done.id, status: "done" });
  expect(await read()).toMatchObject({ messages: [], tasks: [{ id: open.id }, { id: working.id }] });
});
