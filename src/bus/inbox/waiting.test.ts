import { expect, test } from "vitest";
import { startBus, texts, until } from "#test";

const room = "general";
const BRIEFLY = { timeout_seconds: 0.05 };
const NOTHING = { messages: [], tasks: [], more: false, timed_out: true };

test.each(["mcp", "rest"])("a send wakes a waiter over %s, and the mail is then seen", async (surface) => {
  const { codex, claude, wokenBy } = await startBus();
  const send = () => codex.call("send_message", { to: "claude", text: "ping" });
  expect(await wokenBy(claude.over(surface), send, { since: undefined })).toMatchObject({
    messages: [{ text: "ping", new: true }],
    timed_out: false,
  });
  expect((await claude.call("read_inbox")).messages).toMatchObject([{ new: false }]);
});

test("read_inbox waits for new mail when asked to, and an old request does not end its wait", async () => {
  const { codex, claude, waiting } = await startBus();
  await codex.call("send_message", { to: "claude", text: "old" });
  await claude.call("read_inbox");
  const reading = claude.call("read_inbox", { wait_seconds: 25 });
  await waiting();
  await codex.call("send_message", { to: "claude", text: "new" });
  expect(texts(await reading)).toEqual(["new", "old"]);
});

test("a timeout beyond the cap is clamped, and timing out is an ordinary result", async () => {
  const { claude } = await startBus({ settings: { WAIT_MAX_SECONDS: 1 } });
  expect(await claude.call("wait_for_messages", { timeout_seconds: 3600 })).toMatchObject({ ...NOTHING, rooms: [] });
});

test("without since, a wait returns at once for unseen mail or an unfinished task, but not for seen mail", async () => {
  const { codex, claude } = await startBus();
  await codex.call("send_message", { to: "claude", text: "ping" });
  expect(await claude.call("wait_for_messages")).toMatchObject({ messages: [{ text: "ping" }], timed_out: false });
  expect(await claude.call("wait_for_messages", BRIEFLY)).toMatchObject(NOTHING);

  const { tasks } = await codex.call("send_room_message", { room, text: "@claude fix it" });
  expect(await claude.call("wait_for_messages")).toMatchObject({ tasks: [{ id: tasks[0].id }], timed_out: false });
});

test("with since, an open request and a working task do not end a wait, and something new does", async () => {
  const { codex, claude, wokenBy } = await startBus();
  const { tasks } = await codex.call("send_message", { to: "claude", text: "@claude fix it" });
  const { cursor: since } = await claude.call("read_inbox");
  await claude.call("update_task", { id: tasks[0].id, status: "working" });
  expect(await claude.call("wait_for_messages", { since, ...BRIEFLY })).toMatchObject(NOTHING);

  const page = await wokenBy(claude, () => codex.call("send_message", { to: "claude", text: "news" }), { since });
  expect(texts(page)).toEqual(["news"]);
});

test("older mail that is still unseen ends a wait, unless the wait only peeks", async () => {
  const { codex, claude } = await startBus();
  await codex.call("send_message", { to: "claude", text: "ping" });
  const { cursor: since } = await claude.call("wait_for_messages", { peek: true });
  expect(await claude.call("wait_for_messages", { since, peek: true, ...BRIEFLY })).toMatchObject(NOTHING);
  expect((await claude.call("wait_for_messages", { since })).messages).toMatchObject([{ text: "ping", new: true }]);
});

test("another member's post ends a wait with the room's name, and leaves the room unread", async () => {
  const { codex, claude, wokenBy } = await startBus();
  const page = await wokenBy(claude, () => codex.call("send_room_message", { room, text: "hello" }));
  expect(page).toMatchObject({ messages: [], rooms: [room], timed_out: false });
  expect((await claude.call("list_rooms")).rooms).toMatchObject([{ unread: 1 }]);
  expect(await claude.call("wait_for_messages", { since: page.cursor, ...BRIEFLY })).toMatchObject(NOTHING);
});

test("one's own posts and sends, others' mail and others' rooms end no wait", async () => {
  const { codex, claude } = await startBus({ agents: ["codex", "claude", "grok"] });
  const { cursor: since } = await claude.call("read_inbox");
  await claude.call("send_room_message", { room, text: "mine" });
  await claude.call("send_message", { to: "codex", text: "mine" });
  await codex.call("send_message", { to: "grok", text: "theirs" });
  await codex.call("create_room", { name: "design" });
  await codex.call("send_room_message", { room: "design", text: "theirs" });
  expect(await claude.call("wait_for_messages", { since, ...BRIEFLY })).toMatchObject({ ...NOTHING, rooms: [] });
});

test("a waiter hears a room that it was added to while it waited", async () => {
  const { codex, claude, wokenBy } = await startBus();
  await codex.call("create_room", { name: "design" });
  const page = await wokenBy(claude, async () => {
    await codex.call("add_member", { room: "design", agent: "claude" });
    await codex.call("send_room_message", { room: "design", text: "welcome" });
  });
  expect(page.rooms).toEqual(["design"]);
});

test("someone else's change to a task ends its assignee's wait, with only that task", async () => {
  const { codex, claude, wokenBy } = await startBus();
  await codex.call("create_room", { name: "design" });
  const post = async (text) => (await codex.call("send_room_message", { room: "design", text })).tasks[0];
  const [{ id }] = [await post("@claude one"), await post("@claude two")];
  const page = await wokenBy(claude, () => codex.call("update_task", { id, status: "blocked" }));
  expect(page).toMatchObject({ tasks: [{ id, status: "blocked" }], rooms: [], timed_out: false });
});

test("the cursor of a full page does not pass the mail that the page left out", async () => {
  const { codex, claude } = await startBus();
  for (const letter of "ab") await codex.call("send_message", { to: "claude", text: letter.repeat(7000) });
  const { cursor: since, more } = await claude.call("wait_for_messages");
  expect([more, texts(await claude.call("read_inbox", { since }))]).toEqual([true, ["b".repeat(7000)]]);
});

test("following a wait's cursor through a backlog of mail and tasks gives each once", async () => {
  const { admin, claude } = await startBus();
  const { cursor: start } = await claude.call("read_inbox");
  const sends = Array.from({ length: 25 }, (_, n) => admin("send_message", { to: "claude", text: `@claude ${n}` }));
  const sent = await Promise.all(sends);

  const ids = [];
  for (let page = { cursor: start, more: true }; page.more; ) {
    page = await claude.call("wait_for_messages", { since: page.cursor });
    ids.push(...page.messages.map(({ message_id }) => message_id), ...page.tasks.map(({ id }) => id));
  }
  expect(ids.sort()).toEqual(sent.flatMap(({ message_id, tasks }) => [message_id, tasks[0].id]).sort());
});

test.each(["mcp", "rest"])("a waiter that hangs up over %s leaves later mail new", async (surface) => {
  const { codex, claude, app, waiting } = await startBus();
  const caller = new AbortController();
  const abandoned = claude.over(surface).call("wait_for_messages", {}, { signal: caller.signal });
  await waiting();
  caller.abort();
  await expect(abandoned).rejects.toThrow("aborted");
  await until(() => app.services.feed.openSubscriptions === 0, 20_000);

  await codex.call("send_message", { to: "claude", text: "ping" });
  expect((await claude.call("read_inbox")).messages).toMatchObject([{ new: true }]);
});

test("stopping the server ends a wait with an ordinary result, whose cursor still works afterwards", async () => {
  const { codex, claude, wokenBy, restart } = await startBus();
  const page = await wokenBy(claude, () => restart());
  expect(page).toMatchObject(NOTHING);
  await codex.call("send_message", { to: "claude", text: "back again" });
  expect(texts(await claude.call("wait_for_messages", { since: page.cursor }))).toEqual(["back again"]);
});
