import { expect, test } from "vitest";
import { SERVER } from "#kernel";
import { startBus } from "#test";

const typesOf = (page) => page.events.map(({ type }) => type);

test("changes come oldest first from a cursor, in pages, and only to those whom they concern", async () => {
  const { codex, claude, owner, register } = await startBus();
  const outsider = await register("muse");
  const { cursor: since, events } = await claude.call("list_changes");
  expect(events).toEqual([]);
  await codex.call("send_message", { to: "claude", text: "hello" });
  await codex.call("send_room_message", { room: "general", text: "hello" });
  await codex.call("board_put", { key: "k", value: "v" });

  const first = await claude.call("list_changes", { since, limit: 2 });
  const second = await claude.call("list_changes", { since: first.cursor });
  expect([typesOf(first), first.more]).toEqual([["message.sent", "room.posted"], true]);
  expect([typesOf(second), second.more]).toEqual([["board.updated"], false]);
  expect(typesOf(await outsider.call("list_changes", { since }))).toEqual(["board.updated"]);
  expect(typesOf(await owner.call("list_changes", { since }))).toHaveLength(3);
});

test("a cursor past the head, or in history that is gone, is reset to the present", async () => {
  const { codex, app } = await startBus();
  const { cursor } = await codex.call("list_changes");
  const reset = { events: [], cursor, reset: true };
  expect(await codex.call("list_changes", { since: cursor + 1 })).toMatchObject(reset);

  await app.services.write(SERVER, ({ db }) => db.deleteFrom("events").where("seq", "<=", 3).execute());
  expect(await codex.call("list_changes", { since: 2 })).toMatchObject(reset);
  expect(await codex.call("list_changes", { since: 3 })).not.toHaveProperty("reset");
});

test("activity comes newest first, without a reader's own bookkeeping", async () => {
  const { codex, owner } = await startBus();
  await codex.call("send_room_message", { room: "general", text: "hello" });
  await codex.call("set_status", { status: "busy" });
  await owner.call("mark_room_read", { room: "general" });
  const first = await owner.call("list_activity", { limit: 1 });
  const second = await owner.call("list_activity", { limit: 1, before: first.cursor });
  expect([...first.events, ...second.events]).toMatchObject([
    { type: "member.status_set", actor: "codex" },
    { type: "room.posted", data: { room: "general" } },
  ]);
});

test("activity narrows to an area or a member, and reads on past what is not wanted", async () => {
  const { codex, claude, owner, app } = await startBus({ toolsets: ["bus", "workspace"] });
  await codex.call("run_tool", { tool: "create_todo", input: { title: "Pay" } });
  await claude.call("set_status", { status: "busy" });
  await app.services.write(SERVER, async ({ emit }) => {
    for (let count = 0; count < 600; count++) emit("room.read", { subject: "general", audience: [] });
  });
  const listed = async (filter) => typesOf(await owner.call("list_activity", filter));
  expect(await listed({ area: "items" })).toEqual(["todo.created"]);
  expect(await listed({ area: "tools" })).toEqual(["tool.run"]);
  expect(await listed({ actor: "@Codex" })).toEqual(["tool.run", "todo.created"]);
  expect(await listed({ area: "bus", actor: "claude" })).toEqual(["member.status_set"]);
});

test("activity names an item by its present title, for as long as the reader may see it", async () => {
  const { codex, claude } = await startBus({ toolsets: ["bus", "workspace"] });
  const { id } = await codex.call("create_todo", { title: "Pay", visibility: "workspace" });
  await claude.call("update_todo", { id, title: "Pay the rent" });
  const latest = async (client) => (await client.call("list_activity", { area: "items" })).events[0];
  expect(await latest(claude)).toMatchObject({ title: "Pay the rent", untrusted: true });

  await codex.call("delete_todo", { id });
  expect(await latest(codex)).toMatchObject({ type: "todo.archived", title: "Pay the rent" });
  expect(await latest(claude)).toMatchObject({ type: "todo.updated" });
  expect(await latest(claude)).not.toHaveProperty("title");
});

test("the feed is among a model's tools only with the workspace toolset", async () => {
  const { codex, register } = await startBus();
  const scribe = await register("scribe", { toolsets: ["bus", "workspace"] });
  const toolsOf = async (client) => (await client.rpc("tools/list")).result.tools.map(({ name }) => name);
  expect(await toolsOf(scribe)).toContain("list_activity");
  expect(await toolsOf(codex)).not.toContain("list_activity");
});

test("a model can also ask for the feed as get_activity", async () => {
  const { codex } = await startBus();
  const { events } = await codex.call("get_activity");
  expect(events).not.toEqual([]);
  expect(events).toEqual((await codex.call("list_activity")).events);
});
