import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const look = (agent, since) => agent.call("wait_for_wake", { since, timeout_seconds: 0 });
const mention = async (agent) =>
  (await agent.call("send_room_message", { room: "general", text: "@claude mend it" })).tasks[0];

test("a wait ends for mail, not for a room post or an ack, and marks nothing as seen", async () => {
  const bus = await startBus();
  const { codex, claude } = bus;
  const asked = await claude.call("send_message", { to: "codex", text: "question" });
  const waiting = claude.call("wait_for_wake");
  await bus.waiting();

  await codex.call("send_room_message", { room: "general", text: "chatter" });
  await codex.call("ack_message", { id: asked.message_id });
  await codex.call("send_message", { to: "claude", text: "wake up" });

  const news = await waiting;
  expect(texts(news)).toEqual(["wake up"]);
  expect(await look(claude, news.cursor)).toMatchObject({ messages: [], has_unseen_mail: true });
  await claude.call("read_inbox");
  expect(await look(claude)).toMatchObject({ messages: [], has_unseen_mail: false });
});

test("a new task is news until its assignee acts on it, whatever its creator adds meanwhile", async () => {
  const { codex, claude } = await startBus();
  const { id } = await mention(codex);
  await codex.call("update_task", { id, link: "https://example.com/issue" });
  expect((await look(claude)).tasks).toMatchObject([{ id, news: "assigned" }]);

  await claude.call("update_task", { id, status: "working" });

  expect((await look(claude)).tasks).toEqual([]);
  expect((await look(codex)).tasks).toEqual([]);
});

test("a paused agent gets nothing, and its cursor still finds the mail once it is resumed", async () => {
  const { codex, claude, owner } = await startBus();
  await owner.call("pause_agent", { name: "claude" });
  await codex.call("send_message", { to: "claude", text: "held" });
  const held = await look(claude);
  expect(held).toMatchObject({ messages: [], has_unseen_mail: false });

  await owner.call("resume_agent", { name: "claude" });

  expect(texts(await look(claude, held.cursor))).toContain("held");
});

test("a backlog comes a page at a time, with nothing skipped or repeated", async () => {
  const { codex, claude } = await startBus();
  for (let count = 0; count < 19; count++) await codex.call("send_message", { to: "claude", text: "mail" });
  for (let count = 0; count < 3; count++) await mention(codex);

  const first = await look(claude);
  const second = await look(claude, first.cursor);

  expect([first, second].map(({ messages, tasks, more }) => [messages.length, tasks.length, more])).toEqual([
    [19, 1, true],
    [0, 2, false],
  ]);
});

test("a waiter does not keep its silent agent's lease alive, and the lapse wakes the task's creator", async () => {
  const bus = await startBus();
  const { task } = await bus.codex.call("create_task", { room: "general", title: "mend it" });
  await bus.claude.call("claim_task", { id: task.id, lease_seconds: 60 });

  for (let round = 0; round < 2; round++) {
    await look(bus.claude);
    await bus.advance(45_000);
    await look(bus.claude);
  }

  expect((await bus.codex.call("get_task", { id: task.id })).task).toMatchObject({ status: "open", assignee: null });
  expect((await look(bus.codex)).messages).toMatchObject([{ kind: "note", via: "server" }]);
});
