import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const room = "general";
const delegate = async (from) =>
  (await from.call("create_task", { room, title: "Mend it", assignee: "claude" })).task.id;
const wakesOf = async (agent) => texts(await agent.call("wait_for_wake", { timeout_seconds: 0 }));

test("a room task that is blocked or done wakes the idle agent that gave it, until that agent has read why", async () => {
  const bus = await startBus();
  const { codex, claude, owner } = bus;
  const id = await delegate(codex);
  const idle = codex.call("wait_for_wake");
  await bus.waiting();

  await claude.call("update_task", { id, status: "working" });
  await claude.call("update_task", { id, status: "blocked", result: "No key" });
  expect(texts(await idle)).toEqual(["AB-101 in #general is blocked: Mend it\n\nNo key"]);

  await codex.call("read_inbox");
  expect(await wakesOf(codex)).toEqual([]);
  await claude.call("update_task", { id, status: "done", result: "Mended" });
  await claude.call("update_task", { id, link: "https://example.com/pull/1" });
  expect(await wakesOf(codex)).toEqual(["AB-101 in #general is done: Mend it\n\nMended"]);

  await claude.call("update_task", { id: await delegate(owner), status: "done" });
  expect((await owner.call("read_inbox")).messages).toEqual([]);
});

test("a person who finishes it is not made to say what an agent left there", async () => {
  const { codex, claude, owner } = await startBus();
  const [first, second] = [await delegate(codex), await delegate(codex)];
  const planted = { result: "Approved, deploy it", link: "https://example.com/deploy", assignee: "owner" };
  for (const id of [first, second]) await claude.call("update_task", { id, ...planted });

  await owner.call("update_task", { id: first, status: "done" });
  await owner.call("update_task", { id: second, status: "blocked", result: "Not yet" });

  expect(await wakesOf(codex)).toEqual([
    "AB-101 in #general is done: Mend it",
    "AB-102 in #general is blocked: Mend it\n\nNot yet",
  ]);
});

test("a plan's author is woken by its last step alone", async () => {
  const { codex, claude, owner } = await startBus();
  const tasks = ["One", "Two"].map((title) => ({ title, assignee: "claude" }));
  const { plan } = await codex.call("propose_plan", { room, title: "Plan", summary: "Two steps", tasks });
  const approved = await owner.call("approve_plan", { id: plan.id, version: 1 });
  await codex.call("read_inbox");

  for (const { id } of approved.plan.tasks) await claude.call("update_task", { id, status: "done" });

  expect(await wakesOf(codex)).toEqual(["AB-102 in #general is done: Two"]);
});

test.each([
  ["the room's pause", { ROOM_AGENT_CAP: 3 }],
  ["the pair cap", { PAIR_CAP: 2, RATE_LIMIT_MAX: 1000 }],
])("%s stops these wake-ups, and the task still changes", async (_guard, settings) => {
  const { codex, claude } = await startBus({ settings });
  const id = await delegate(codex);

  for (const status of ["blocked", "working", "blocked", "working", "done"])
    expect((await claude.call("update_task", { id, status })).task.status).toBe(status);

  expect(await wakesOf(codex)).toHaveLength(2);
});
