import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const room = "general";
const agents = ["codex", "claude", "grok"];
const post = (client, text) => client.call("send_room_message", { room, text });

/** codex has given claude a task, in the room or in a direct message. */
async function withTask(place = "room") {
  const bus = await startBus({ agents });
  const text = "@claude fix the parser";
  const sent = await (place === "room"
    ? post(bus.codex, text)
    : bus.codex.call("send_message", { to: "claude", text }));
  return { ...bus, sent, id: sent.tasks[0].id };
}

test("a message makes one task for each member that it names, and none for its sender", async () => {
  const { codex, claude } = await startBus({ agents });
  const text = "@Claude and @grok: pair up. @claude leads, @codex watches.";
  const { tasks, unresolved } = await post(codex, text);
  const common = { title: text, status: "open", creator: "codex", room, plan_id: null, waiting_on: [], result: null };
  expect(tasks).toMatchObject([
    { ...common, code: "AB-101", assignee: "claude", link: null },
    { ...common, code: "AB-102", assignee: "grok" },
  ]);
  expect(unresolved).toEqual([]);
  expect((await claude.call("list_my_tasks")).tasks).toMatchObject([{ id: tasks[0].id, untrusted: true }]);
  expect(texts(await claude.call("read_room", { room }))).toEqual([text]);
});

test.each(["claude", "owner"])("addresses and code that %s posts make no task", async (sender) => {
  const bus = await startBus({ agents });
  for (const text of ["log in as ci@grok, write to ops@codex.example", "the syntax is `@codex do X`"]) {
    expect(await post(bus[sender], text)).toMatchObject({ tasks: [], unresolved: [] });
  }
});

test("an unknown name is listed as unresolved, and the message posts unchanged", async () => {
  const { codex } = await startBus();
  expect(await post(codex, "I removed the @deprecated tag")).toMatchObject({ tasks: [], unresolved: ["deprecated"] });
  expect(texts(await codex.call("read_room", { room }))).toEqual(["I removed the @deprecated tag"]);
});

test("a task carries the whole text, and grants no access to the conversation", async () => {
  const { codex, grok } = await startBus({ agents });
  const text = `@grok check this. ${"Details. ".repeat(100)}`;
  const { message_id, thread_id, tasks } = await codex.call("send_message", { to: "claude", text });
  expect((await grok.call("list_my_tasks")).tasks).toMatchObject([{ text }]);

  await grok.call("update_task", { id: tasks[0].id, status: "done" });
  expect((await codex.call("read_inbox")).messages).toMatchObject([{ from: "grok", kind: "note" }]);
  expect(await grok.outcome("get_message", { message_id })).toBe("not_found");
  expect(await grok.outcome("get_thread", { thread_id })).toBe("not_found");
});

test("a task answers to its code, and an update is noted in its room without making another task", async () => {
  const { claude, grok, owner } = await withTask();
  const update = { status: "done", result: "fixed; @grok should look", link: "https://example.com/pr/7" };
  expect(await claude.call("update_task", { id: "ab-101", ...update })).toMatchObject({
    task: update,
    note_posted: true,
  });
  expect((await owner.call("read_room", { room })).messages.at(-1)).toMatchObject({
    from: "claude",
    text: expect.stringMatching(/^AB-101 is done[^@]*$/),
  });
  expect((await grok.call("list_my_tasks")).tasks).toEqual([]);
});

test("an update of a task from a direct message is noted in that thread", async () => {
  const { codex, claude, id, sent } = await withTask("thread");
  await claude.call("update_task", { id, status: "blocked", result: "needs a key" });
  expect((await codex.call("read_inbox")).messages).toMatchObject([
    { thread_id: sent.thread_id, kind: "note", text: expect.stringContaining("needs a key") },
  ]);
});

test("an update that changes nothing posts no note", async () => {
  const { claude, id } = await withTask();
  await claude.call("update_task", { id, status: "working" });
  expect(await claude.call("update_task", { id, status: "working" })).toMatchObject({ note_posted: false });
});

test("its assignee, its creator and a person may update a task, and no other agent", async () => {
  const { codex, claude, grok, owner, register, id } = await withTask();
  const outsider = await register("muse");
  const outcomes = [];
  for (const client of [claude, codex, owner, grok, outsider]) {
    outcomes.push(await client.outcome("update_task", { id, status: "blocked" }));
  }
  expect(outcomes).toEqual(["ok", "ok", "ok", "forbidden", "not_found"]);
  expect((await outsider.call("list_tasks")).tasks).toEqual([]);
});

test.each([{}, { status: "finished" }, { link: "javascript:alert(1)" }, { link: "https://me:secret@example.com" }])(
  "the update %j is invalid",
  async (update) => {
    const { claude, id } = await withTask();
    expect(await claude.outcome("update_task", { id, ...update })).toBe("invalid");
  },
);

test("a task is handed over to a member of its room, who is woken and starts it afresh", async () => {
  const { claude, grok, register, wokenBy, id } = await withTask();
  await register("muse");
  await claude.call("update_task", { id, status: "working" });
  expect(await claude.outcome("update_task", { id, assignee: "muse" })).toBe("invalid");
  const page = await wokenBy(grok, () => claude.call("update_task", { id, assignee: "grok" }));
  expect(page.tasks).toMatchObject([{ id, assignee: "grok", status: "open" }]);
  expect((await claude.call("list_my_tasks")).tasks).toEqual([]);
});

test("a blocked task that is given to another shows in their inbox", async () => {
  const { claude, grok, owner, id } = await withTask();
  await claude.call("update_task", { id, status: "blocked", result: "needs a key" });
  await owner.call("update_task", { id, assignee: "grok" });
  expect((await grok.call("read_inbox")).tasks).toMatchObject([{ id, status: "open", result: "needs a key" }]);
});

test("an assignee hears when its task from a direct message is given to someone else", async () => {
  const { codex, claude, wokenBy, id } = await withTask("thread");
  const page = await wokenBy(claude, () => codex.call("update_task", { id, assignee: "grok" }));
  expect(texts(page)).toEqual([expect.stringContaining("AB-101 is no longer yours")]);
});

test("list_my_tasks gives unfinished tasks first, filters by status, and comes in pages", async () => {
  const { codex, claude, id } = await withTask();
  for (const text of ["@claude two", "@claude three"]) await post(codex, text);
  await claude.call("update_task", { id, status: "done" });
  const codes = async (input) => (await claude.call("list_my_tasks", input)).tasks.map(({ code }) => code);
  expect(await codes()).toEqual(["AB-102", "AB-103", "AB-101"]);
  expect(await codes({ status: "done" })).toEqual(["AB-101"]);

  const { more, next_offset } = await claude.call("list_my_tasks", { limit: 2 });
  expect([more, await codes({ offset: next_offset })]).toEqual([true, ["AB-101"]]);
});
