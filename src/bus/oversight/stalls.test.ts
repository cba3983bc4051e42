import { expect, test } from "vitest";
import { HOUR, MINUTE } from "#kernel";
import { startBus, texts } from "#test";

const room = "general";

async function startWork(settings = {}) {
  const bus = await startBus({ settings });
  const stalled = async () => (await bus.owner.call("needs_you")).reviews.filter(({ kind }) => kind === "stalled");
  return Object.assign(bus, {
    stalled,
    create: async (title, more) => (await bus.claude.call("create_task", { room, title, ...more })).task,
    decide: async (decision, note) => bus.owner.call("decide_review", { ...(await stalled())[0], decision, note }),
  });
}

test("work that has not moved for an hour needs a person, until it moves", async () => {
  const bus = await startWork();
  const { id } = await bus.create("Migrate", { assignee: "codex" });
  await bus.advance(50 * MINUTE);
  await bus.codex.call("update_task", { id, status: "blocked", result: "no password for staging" });
  await bus.advance(50 * MINUTE);
  expect(await bus.stalled()).toEqual([]);

  await bus.advance(11 * MINUTE);

  expect(await bus.stalled()).toMatchObject([
    {
      subject: id,
      title: "AB-101 has stalled: Migrate",
      detail: expect.stringMatching(/codex .* blocked.*no password/s),
    },
  ]);
  await bus.codex.call("update_task", { id, status: "working" });
  expect(await bus.stalled()).toEqual([]);
});

test("a backlog, a mention that was never taken up and a task that waits on another have not stalled", async () => {
  const bus = await startWork();
  const first = await bus.create("Schema");
  const second = await bus.create("Routes", { assignee: "codex", depends_on: [first.id] });
  await bus.claude.call("send_room_message", { room, text: "thanks @codex" });
  await bus.advance(2 * HOUR);
  await bus.advance(50 * MINUTE);
  await bus.claude.call("update_task", { id: first.id, status: "done" });

  await bus.advance(50 * MINUTE);
  expect(await bus.stalled()).toEqual([]);
  await bus.advance(11 * MINUTE);
  expect(await bus.stalled()).toMatchObject([{ subject: second.id }]);
});

test("a person reminds the assignee, and if that does not help, releases the task", async () => {
  const bus = await startWork();
  const { id } = await bus.create("Migrate", { assignee: "codex" });
  await bus.advance(HOUR);

  await bus.decide("remind", "We ship today.");
  expect(texts(await bus.codex.call("read_inbox"))).toEqual([expect.stringMatching(/AB-101.*We ship today/s)]);
  await bus.advance(HOUR);
  await bus.decide("release");

  expect((await bus.claude.call("claim_task", { room })).task).toMatchObject({ id, former_assignees: ["codex"] });
});

test("a lapsed task that nobody takes up has stalled, and once dismissed it stays away", async () => {
  const bus = await startWork();
  await bus.codex.call("claim_task", { id: (await bus.create("Migrate")).id });
  await bus.advance(31 * MINUTE);
  expect(await bus.stalled()).toEqual([]);

  await bus.advance(HOUR);
  expect(await bus.stalled()).toMatchObject([{ detail: expect.stringContaining("nobody has claimed it") }]);
  await bus.decide("dismiss");
  await bus.advance(3 * HOUR);
  expect(await bus.stalled()).toEqual([]);
});

test("STALL_MINUTES=0 reports nothing", async () => {
  const bus = await startWork({ STALL_MINUTES: 0 });
  await bus.create("Migrate", { assignee: "codex" });
  await bus.advance(5 * HOUR);
  expect(await bus.stalled()).toEqual([]);
});
