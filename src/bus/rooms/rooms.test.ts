import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const room = "general";
const post = (client, text) => client.call("send_room_message", { room, text });
const unreadOf = async (client) => (await client.call("list_rooms")).rooms.find(({ name }) => name === room).unread;

async function withPosts(count) {
  const bus = await startBus();
  for (let n = 1; n <= count; n++) await post(bus.owner, String(n));
  return { ...bus, read: (input) => bus.claude.call("read_room", { room, ...input }) };
}

test("a room is closed to those outside it, until they join or are added", async () => {
  const { codex, claude, register } = await startBus();
  const grok = await register("grok");
  await codex.call("create_room", { name: "#Design" });
  const sent = await codex.call("send_room_message", { room: "design", text: "first" });
  const attempt = {
    room: "design",
    text: "hello",
    agent: "grok",
    message_id: sent.message_id,
    thread_id: sent.thread_id,
  };
  for (const name of ["read_room", "send_room_message", "add_member", "get_message", "get_thread"]) {
    expect(await claude.outcome(name, attempt), name).toBe("not_found");
  }
  expect((await claude.call("list_rooms")).rooms.map(({ name }) => name)).toEqual([room]);

  await claude.call("join_room", { room: "design" });
  await claude.call("add_member", { room: "design", agent: "grok" });
  expect(texts(await grok.call("read_room", { room: "#DESIGN" }))).toEqual(["first"]);
  expect((await grok.call("list_rooms")).rooms).toMatchObject([
    { name: "design", members: ["claude", "codex", "grok"], unread: 0, paused: false },
  ]);
});

test("a room is created once, and joining again changes nothing", async () => {
  const { codex, owner } = await startBus();
  await post(owner, "hello");
  expect(await codex.outcome("create_room", { name: room })).toBe("conflict");
  await codex.call("join_room", { room });
  expect(await unreadOf(codex)).toBe(1);
});

test("a misspelt room or member is not found, with the nearest name", async () => {
  const { codex } = await startBus();
  const missing = (nearest) => ({ code: "not_found", detail: expect.stringContaining(nearest) });
  expect(await codex.attempt("read_room", { room: "genral" })).toEqual(missing("general"));
  expect(await codex.attempt("add_member", { room, agent: "claud" })).toEqual(missing("claude"));
});

test("a member who is removed can no longer read the room", async () => {
  const { codex, owner } = await startBus();
  await owner.call("remove_member", { room, agent: "codex" });
  expect(await codex.outcome("read_room", { room })).toBe("not_found");
});

test("an administrator reads any room, and joins it by posting", async () => {
  const { codex, owner } = await startBus();
  await codex.call("create_room", { name: "design" });
  await codex.call("send_room_message", { room: "design", text: "first" });
  expect(texts(await owner.call("read_room", { room: "design" }))).toEqual(["first"]);
  await owner.call("send_room_message", { room: "design", text: "hello" });
  expect((await codex.call("list_rooms")).rooms[0].members).toEqual(["codex", "owner"]);
});

test("without since a read gives the latest page, and before goes back from it", async () => {
  const { read } = await withPosts(5);
  const latest = await read({ limit: 2 });
  const middle = await read({ limit: 2, before: latest.messages[0].seq });
  const first = await read({ limit: 2, before: middle.messages[0].seq });
  expect([latest, middle, first].map((page) => [texts(page), page.older, page.more])).toEqual([
    [["4", "5"], true, false],
    [["2", "3"], true, true],
    [["1"], false, true],
  ]);
});

test("since reads on, and one past the head reads as if it were absent", async () => {
  const { read } = await withPosts(3);
  const first = await read({ since: 0, limit: 2 });
  const second = await read({ since: first.cursor });
  expect([texts(first), first.more, texts(second), second.more]).toEqual([["1", "2"], true, ["3"], false]);
  expect(await read({ since: second.cursor })).toMatchObject({ messages: [], cursor: second.cursor });
  expect(await read({ since: 1_000_000, limit: 1 })).toMatchObject({ messages: [{ text: "3" }], reset: true });
});

test.each(["mcp", "rest"])("over %s, a null since is left out and a limit may be text", async (surface) => {
  const { claude } = await withPosts(6);
  const page = await claude.over(surface).call("read_room", { room, since: null, limit: "5" });
  expect(texts(page)).toEqual(["2", "3", "4", "5", "6"]);
});

test("posting moves no cursor, so a post that came just before is still read", async () => {
  const { claude, register, read } = await withPosts(1);
  const grok = await register("grok");
  await grok.call("join_room", { room });
  const { cursor } = await read();
  await post(grok, "stop, the schema changed");
  await post(claude, "starting now");
  expect(await unreadOf(claude)).toBe(1);
  expect(texts(await read({ since: cursor }))).toEqual(["stop, the schema changed", "starting now"]);
});

test("what a page leaves out stays unread", async () => {
  const { claude, read } = await withPosts(5);
  await read({ limit: 2 });
  expect(await unreadOf(claude)).toBe(3);
  await read({ since: 0, limit: 1 });
  expect(await unreadOf(claude)).toBe(2);
  await claude.call("mark_room_read", { room });
  expect(await unreadOf(claude)).toBe(0);
});

test("a post is no mail, so it takes no reply or ack, and no mail enters a room", async () => {
  const { codex, claude } = await startBus();
  const { message_id, thread_id } = await post(codex, "hello");
  for (const name of ["reply", "ack_message", "send_message"]) {
    expect(await claude.outcome(name, { message_id, thread_id, to: "codex", text: "hi" })).toBe("invalid");
  }
});
