import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const AGENTS = ["codex", "claude", "grok"];

test("a request stays open until its reply, which reaches the sender in the same thread", async () => {
  const { codex, claude } = await startBus();
  const metadata = { pr: 7, labels: ["parser"] };
  const sent = await codex.call("send_message", { to: "claude", text: "review it", subject: "Parser", metadata });
  expect(sent).toMatchObject({
    message_id: expect.stringMatching(/^msg_/),
    thread_id: expect.stringMatching(/^thr_/),
    delivery: "inbox",
    recipient: { status: "available", last_seen: null, waker: false },
    tasks: [],
    unresolved: [],
    unanswered: 0,
  });
  const { message_id, thread_id } = sent;
  const request = {
    message_id,
    thread_id,
    from: "codex",
    to: "claude",
    room: null,
    kind: "request",
    text: "review it",
  };
  expect(await claude.call("read_inbox")).toMatchObject({
    messages: [{ ...request, metadata, in_reply_to: null, hop: 0, via: "key", delivery: "inbox", untrusted: true }],
    unanswered: 1,
  });

  expect(await claude.call("reply", { message_id, text: "looks right" })).toMatchObject({ thread_id, unanswered: 0 });
  expect(await codex.call("get_thread", { thread_id })).toMatchObject({
    thread: { subject: "Parser", created_by: "codex" },
    messages: [
      { message_id, delivery: "replied", untrusted: false },
      { from: "claude", to: "codex", kind: "reply", in_reply_to: message_id, hop: 1, untrusted: true },
    ],
  });
});

test("a note needs no answer, and is not counted as unanswered", async () => {
  const { codex, claude } = await startBus();
  await codex.call("send_message", { to: "claude", text: "merged", kind: "note" });
  expect(await claude.call("read_inbox")).toMatchObject({ messages: [{ kind: "note" }], unanswered: 0 });
  for (const kind of ["reply", "error"]) {
    expect(await codex.outcome("send_message", { to: "claude", text: "forged", kind })).toBe("invalid");
  }
});

test("a name resolves in any case and with an @, and a misspelt one names the nearest", async () => {
  const { codex, claude } = await startBus();
  await claude.call("send_message", { to: "@CODEX", text: "found you" });
  expect(await claude.attempt("send_message", { to: "codx", text: "lost" })).toEqual({
    code: "not_found",
    detail: expect.stringContaining("codex"),
  });
  expect(texts(await codex.call("read_inbox"))).toEqual(["found you"]);
});

test("of simultaneous replies the first wins, and a reply can be replied to", async () => {
  const { codex, claude } = await startBus();
  const { message_id } = await codex.call("send_message", { to: "claude", text: "which port?" });
  const outcomes = await Promise.all(["80", "81", "82"].map((text) => claude.outcome("reply", { message_id, text })));
  expect(outcomes.sort()).toEqual(["conflict", "conflict", "ok"]);

  const { messages } = await codex.call("read_inbox");
  expect(messages).toHaveLength(1);
  await codex.call("reply", { message_id: messages[0].message_id, text: "why that one?" });
  expect((await claude.call("read_inbox")).messages).toMatchObject([{ kind: "reply", hop: 2 }]);
});

test("only its recipient handles a message, and to a third member it does not exist", async () => {
  const { codex, grok } = await startBus({ agents: AGENTS });
  const { message_id, thread_id } = await codex.call("send_message", { to: "claude", text: "private" });
  for (const name of ["reply", "ack_message", "report_progress"]) {
    expect(await codex.outcome(name, { message_id, text: "mine" })).toBe("forbidden");
  }
  for (const name of ["reply", "ack_message", "report_progress", "get_message", "get_thread", "send_message"]) {
    expect(await grok.outcome(name, { message_id, thread_id, to: "claude", text: "mine" })).toBe("not_found");
  }
  expect(await grok.call("list_threads")).toMatchObject({ threads: [] });
  expect(await grok.call("status")).toMatchObject({ counts: { inbox: 0 } });
  expect(await codex.call("status")).toMatchObject({ counts: { inbox: 1 } });
});

test("a thread never gains a third member", async () => {
  const { codex } = await startBus({ agents: AGENTS });
  const { thread_id } = await codex.call("send_message", { to: "claude", text: "private" });
  expect(await codex.outcome("send_message", { to: "grok", text: "look", thread_id })).toBe("invalid");
});

test("an administrator sees the threads between agents, with each one's state, and marks nothing", async () => {
  const { codex, claude, owner } = await startBus();
  const { thread_id } = await codex.call("send_message", { to: "claude", text: "review it" });
  expect((await owner.call("list_threads")).threads).toMatchObject([{ thread_id, delivery: "inbox" }]);
  expect((await owner.call("get_thread", { thread_id })).messages).toMatchObject([{ seen_at: null }]);
  await owner.call("mark_thread_seen", { thread_id });
  expect((await claude.call("read_inbox")).messages).toMatchObject([{ new: true }]);
});

test("a thread is read a page at a time", async () => {
  const { codex } = await startBus();
  const { thread_id } = await codex.call("send_message", { to: "claude", text: "1" });
  for (const text of ["2", "3"]) await codex.call("send_message", { to: "claude", text, thread_id });
  const first = await codex.call("get_thread", { thread_id, limit: 2 });
  const second = await codex.call("get_thread", { thread_id, since: first.cursor });
  expect([texts(first), first.more, texts(second), second.more]).toEqual([["1", "2"], true, ["3"], false]);
});

test("text is limited in bytes and metadata to 8 KB, and a refused message is not stored", async () => {
  const { codex, claude } = await startBus();
  const send = (text, metadata) => codex.outcome("send_message", { to: "claude", text, metadata });
  expect(await send("é".repeat(8193))).toBe("too_long");
  expect(await send("hello", { blob: "x".repeat(8200) })).toBe("too_long");
  expect(await send(" \n")).toBe("invalid");
  expect(await send("é".repeat(8192))).toBe("ok");
  expect(await claude.call("read_inbox")).toMatchObject({ messages: [{ text: "é".repeat(8192) }], more: false });
});

test("text is stored as written, but for NUL and lone surrogates", async () => {
  const { codex, claude } = await startBus();
  const written = "  '; drop table messages; --\r\n<b>👩‍👩‍👧</b> \\u0041 ";
  await codex.call("send_message", { to: "claude", text: `${written}\0\ud83d`, metadata: { "a\0": "b\0" } });
  expect((await claude.call("read_inbox")).messages).toMatchObject([
    { text: `${written}\uFFFD\uFFFD`, metadata: { "a\uFFFD": "b\uFFFD" } },
  ]);
});
