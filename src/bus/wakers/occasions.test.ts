import { expect, test } from "vitest";
import { startBusWithWaker, WEBHOOK } from "#test";

const room = "general";

async function start(options) {
  const bus = await startBusWithWaker(options);
  /** The bodies that receivers have been sent, once nothing more is due. */
  const heard = async () => (await bus.advance(0)) ?? bus.calls.map(({ body }) => JSON.parse(body));
  const post = async (text, from = bus.codex) => (await from.call("send_room_message", { room, text })).tasks[0];
  return { ...bus, heard, post };
}

test("a mention in a room wakes the one who is named, and other posts wake nobody", async () => {
  const { heard, post, claude } = await start();
  await post("good morning");
  await post("log in as ci@claude, write to ops@claude.example");
  await post("the syntax is `@claude do X`");
  await post("@claude is what they call me", claude);
  expect(await heard()).toEqual([]);

  const task = await post("@claude review the parser");

  expect(await heard()).toMatchObject([
    { event: "mention", kind: "assigned", agent: "claude", from: "codex", room, taskId: task.id },
  ]);
});

test("a send that is repeated with its idempotency key makes one message, one task and one wake", async () => {
  const { heard, ask, codex } = await start();
  const first = await ask("@claude review the parser", { idempotency_key: "once" });

  expect(await ask("@claude review the parser", { idempotency_key: "once" })).toEqual(first);
  expect(await codex.outcome("send_message", { to: "claude", text: "other", idempotency_key: "once" })).toBe(
    "conflict",
  );

  expect(await heard()).toMatchObject([{ event: "dm", messageId: first.message_id, taskId: first.tasks[0].id }]);
});

test("a post that the loop guard refuses wakes nobody", async () => {
  const { heard, post, codex } = await start({ settings: { ROOM_AGENT_CAP: 2 } });
  await post("@claude noted");
  await post("@claude thanks");

  expect(await codex.outcome("send_room_message", { room, text: "@claude noted again" })).toBe("paused");

  expect((await heard()).map(({ preview }) => preview)).toEqual(["@claude noted", "@claude thanks"]);
});

test("a task that already woke its agent wakes it again when it is reopened, as a new event", async () => {
  const { heard, post, codex, claude, calls } = await start();
  const { id } = await post("@claude review the parser");
  await heard();
  await claude.call("update_task", { id, status: "done" });

  await codex.call("update_task", { id, status: "open" });

  expect(await heard()).toMatchObject([{ kind: "assigned" }, { kind: "reopened", taskId: id }]);
  expect(calls[1].headers["webhook-id"]).not.toBe(calls[0].headers["webhook-id"]);
});

test("a plan wakes a step's assignee once it is approved, and again when the step is free to start", async () => {
  const { heard, codex, owner } = await start();
  const tasks = [
    { title: "Write it", assignee: "codex" },
    { title: "Review it", assignee: "claude", depends_on: [1] },
  ];
  const { plan } = await codex.call("propose_plan", { room, title: "Parser", summary: "Two steps", tasks });
  expect(await heard()).toEqual([]);

  const approved = await owner.call("approve_plan", { id: plan.id, version: 1 });
  await codex.call("update_task", { id: approved.plan.tasks[0].id, status: "done" });

  expect(await heard()).toMatchObject([
    { kind: "assigned", from: "owner", preview: "Review it" },
    { kind: "unblocked", from: "codex" },
  ]);
});

test("a reply wakes the asker, but progress and an ack do not", async () => {
  const { heard, ask, admin, claude } = await start();
  await admin("clear_waker", { name: "claude" });
  await admin("set_waker", { name: "codex", kind: "webhook", options: WEBHOOK });
  const { message_id } = await ask();

  await claude.call("report_progress", { message_id, text: "Halfway" });
  await claude.call("ack_message", { id: message_id });
  expect(await heard()).toEqual([]);

  await claude.call("reply", { message_id, text: "Done after all" });
  expect(await heard()).toMatchObject([{ event: "dm", kind: "reply", agent: "codex", from: "claude" }]);
});

test("whoever mentioned an agent that cannot be woken is told once", async () => {
  const { heard, post, notices } = await start({ answer: () => ({ status: 404 }) });

  const { id, code } = await post("@claude review the parser");
  await heard();

  expect(await notices()).toMatchObject([{ about: id, text: expect.stringContaining(`will see the task ${code}`) }]);
});

test("past the pair cap, neither a message nor a status note wakes anyone", async () => {
  const { heard, ask, codex, claude } = await start({ settings: { RATE_LIMIT_MAX: 1000, PAIR_CAP: 2 } });
  const { tasks } = await claude.call("send_message", { to: "codex", text: "@codex review the parser" });
  await ask("one");
  await ask("two");

  expect(await codex.outcome("send_message", { to: "claude", text: "three" })).toBe("rate_limited");
  await codex.call("update_task", { id: tasks[0].id, status: "done" });

  expect((await heard()).map(({ preview }) => preview)).toEqual(["one", "two"]);
});
