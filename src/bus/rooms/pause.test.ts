import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const room = "general";
const settings = { ROOM_AGENT_CAP: 3 };
const post = (client, text = "noted") => client.outcome("send_room_message", { room, text });
const isPaused = async (client) => (await client.call("list_rooms")).rooms[0].paused;
const waitingKinds = async (owner) => (await owner.call("needs_you")).reviews.map(({ kind }) => kind);

/** Two agents have traded mentions, with a status note between, up to the cap. */
async function pausedRoom() {
  const bus = await startBus({ settings });
  const noted = await bus.codex.call("send_room_message", { room, text: "@claude noted" });
  await bus.claude.call("update_task", { id: noted.tasks[0].id, status: "done" });
  const thanks = await bus.claude.call("send_room_message", { room, text: "@codex thanks" });
  return { ...bus, task: thanks.tasks[0] };
}

test("the post past the cap is refused, says why, and wakes nobody", async () => {
  const { codex, claude, owner } = await pausedRoom();
  const { cursor } = await claude.call("read_inbox");
  expect(await codex.attempt("send_room_message", { room, text: "@claude noted" })).toEqual({
    code: "paused",
    detail: expect.stringContaining("until a person"),
  });
  expect(await claude.call("wait_for_messages", { since: cursor, timeout_seconds: 0 })).toMatchObject({
    timed_out: true,
  });
  expect(texts(await owner.call("read_room", { room }))).toHaveLength(3);
  expect([await isPaused(codex), await waitingKinds(owner)]).toEqual([true, ["room_paused"]]);
});

test("simultaneous posts cannot pass the cap", async () => {
  const { codex } = await startBus({ settings });
  const outcomes = await Promise.all(Array.from({ length: 5 }, () => post(codex)));
  expect(outcomes.sort()).toEqual(["ok", "ok", "ok", "paused", "paused"]);
});

test("a person's post lifts the pause and starts the count again, but their key and the command line do not", async () => {
  const { codex, owner, admin, withToken } = await pausedRoom();
  expect(await post(withToken((await admin("create_key", { agent: "owner" })).token))).toBe("paused");
  await expect(admin("send_room_message", { room, text: "go on" })).rejects.toMatchObject({ code: "paused" });

  await post(owner, "go on");
  expect(await waitingKinds(owner)).toEqual([]);
  expect([await post(codex), await post(codex), await post(codex), await post(codex)]).toEqual([
    "ok",
    "ok",
    "ok",
    "paused",
  ]);
});

test("a person can resume the room from the queue", async () => {
  const { codex, owner } = await pausedRoom();
  const [{ id, version }] = (await owner.call("needs_you")).reviews;
  await owner.call("decide_review", { id, version, decision: "resume" });
  expect([await post(codex), await waitingKinds(owner)]).toEqual(["ok", []]);
});

test("in a paused room tasks still update, without a note, and other conversations go on", async () => {
  const { codex, task } = await pausedRoom();
  expect(await codex.call("update_task", { id: task.id, status: "done" })).toMatchObject({
    task: { status: "done" },
    note_posted: false,
  });
  await codex.call("create_room", { name: "design" });
  expect(await codex.outcome("send_room_message", { room: "design", text: "hello" })).toBe("ok");
  expect(await codex.outcome("send_message", { to: "claude", text: "hello" })).toBe("ok");
});

test("a paused room still takes plans and results, and deciding one lifts the pause", async () => {
  const { codex, owner } = await pausedRoom();
  await codex.call("propose_plan", { room, title: "t", summary: "s", tasks: [{ title: "a", assignee: "codex" }] });
  const { result } = await codex.call("post_result", { room, kind: "text", payload: { body: "done" } });
  expect([await isPaused(codex), await waitingKinds(owner)]).toEqual([true, ["room_paused", "plan", "result"]]);
  await owner.call("approve_result", { id: result.id });
  expect([await isPaused(codex), await waitingKinds(owner)]).toEqual([false, ["plan"]]);
});

test("a plan step's first working and first done do not count, and repeats do", async () => {
  const { codex, owner } = await startBus({ settings: { ROOM_AGENT_CAP: 2 } });
  const tasks = ["a", "b"].map((title) => ({ title, assignee: "codex" }));
  const { plan } = await codex.call("propose_plan", { room, title: "t", summary: "s", tasks });
  await owner.call("approve_plan", { id: plan.id, version: 1 });
  const set = (id, status) => codex.call("update_task", { id, status });
  for (const { code } of plan.tasks) for (const status of ["working", "done"]) await set(code, status);

  await set(plan.tasks[0].code, "working");
  expect(await isPaused(codex)).toBe(false);
  await set(plan.tasks[0].code, "done");
  expect(await isPaused(codex)).toBe(true);
});

test("resuming a room from the queue wakes the agents that were talking, and ends the others' waits", async () => {
  const { codex, claude, owner, register, wokenBy } = await pausedRoom();
  const grok = await register("grok");
  await grok.call("join_room", { room });
  expect(texts(await codex.call("read_inbox"))).toEqual([expect.stringContaining("is done")]);
  const [review] = (await owner.call("needs_you")).reviews;
  const page = await wokenBy(grok, () => owner.call("decide_review", { ...review, decision: "resume" }));

  expect(page).toMatchObject({ rooms: [room], messages: [] });
  for (const agent of [codex, claude]) {
    expect(texts(await agent.call("wait_for_wake", { timeout_seconds: 0 }))).toEqual([expect.stringContaining(room)]);
  }
});

test("the queue follows the cap when it is lowered or raised", async () => {
  const { codex, owner, restart } = await startBus({ settings });
  for (const text of ["one", "two"]) await post(codex, text);

  await restart({ ROOM_AGENT_CAP: "2" });
  await restart();
  expect(await post(codex)).toBe("paused");
  expect((await owner.call("needs_you")).reviews).toMatchObject([{ kind: "room_paused", room, version: 1 }]);

  await restart({ ROOM_AGENT_CAP: "10" });
  expect([await waitingKinds(owner), await post(codex)]).toEqual([[], "ok"]);
});
