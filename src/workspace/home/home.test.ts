import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY, HOUR, isoTime, SERVER } from "#kernel";
import { EVERYONE } from "#runtime";
import { startBus } from "#test";
import { BATCH_EVENTS } from "./activity-tallies.ts";

const start = (settings) => startBus({ toolsets: ["bus", "workspace"], settings });
const moveTo = (bus, time) => bus.advance(Date.parse(time) - bus.now());
const trendOf = async (client) => (await client.call("get_home")).trend;
const busyDays = async (client) =>
  Object.fromEntries((await trendOf(client)).filter(({ events }) => events).map(({ day, events }) => [day, events]));

const happen = (bus, count) =>
  bus.app.services.write(SERVER, async ({ emit }) => {
    for (let done = 0; done < count; done++) emit("thing.happened", { subject: "thing", audience: [EVERYONE] });
  });

test("the counts and the trend agree with each member's own lists, whatever is done", async () => {
  const bus = await start();
  const clients = [bus.codex, bus.claude, await bus.addPerson("pat"), bus.owner];
  const makers = [
    (title, visibility) => ["create_todo", { title, visibility }],
    (title, visibility) => ["create_artifact", { title, content: "text", visibility }],
    (filename, visibility) => ["create_file", { filename, content_text: "text", visibility }],
  ];
  const changes = [
    (id) => ["complete_todo", { id }],
    (id) => ["update_todo", { id, status: "doing" }],
    (id) => ["archive_items", { ids: [id] }],
    (id) => ["restore_items", { ids: [id] }],
    (id) => ["destroy_items", { ids: [id] }],
    (id) => ["delete_todo", { id, permanent: true }],
    (id) => ["add_to_collection", { id, collection: "Box" }],
    ...["private", "workspace", "public"].map((visibility) => (id) => ["share_items", { ids: [id], visibility }]),
    () => ["send_message", { to: "claude", text: "hello" }],
    () => ["send_room_message", { room: "general", text: "hello" }],
  ];
  const ids = [];
  const steps = fc.sample(fc.tuple(fc.nat(999), fc.nat(999), fc.nat(999)), { seed: 9, numRuns: 120, unbiased: true });
  for (const [index, [who, what, which]] of steps.entries()) {
    const pick = (list, number) => list[number % list.length];
    if (index < 15) {
      const making = pick(makers, what)(`item ${index}`, pick(["private", "workspace"], which));
      ids.push((await pick(clients, who).call(...making)).id);
    } else await pick(clients, who).attempt(...pick(changes, what)(pick(ids, which)));
    // The first half is then read from the tallies, and the second from the log.
    if (index === 60) await bus.advance(HOUR + 1000);
  }

  for (const client of clients.map((each) => (each.cookie ? each : each.over("rest")))) {
    const listed = async (name, input) => (await client.call(name, { ...input, limit: 200 })).count;
    const { counts, trend } = await client.call("get_home");
    expect(counts).toMatchObject({
      open_todos: await listed("list_todos", { status: "open" }),
      done_todos: await listed("list_todos", { status: "done" }),
      artifacts: await listed("list_artifacts"),
      files: await listed("list_files"),
    });
    let heard = 0;
    for (let page = { more: true }; page.more; heard += page.events.length) {
      page = await client.call("list_activity", { before: page.cursor, limit: 100 });
    }
    expect(trend.reduce((sum, { events }) => sum + events, 0)).toBe(heard);
  }
});

test("the next to-dos are the soonest due, then the undated, and none that is done or hidden", async () => {
  const { codex, claude, now } = await start();
  const day = (ahead) => isoTime(now() + ahead * DAY).slice(0, 10);
  for (const todo of [
    { title: "undated" },
    { title: "later", due_date: day(5) },
    { title: "late", due_date: day(-2) },
    { title: "finished", due_date: day(-3), status: "done" },
  ]) {
    await codex.call("create_todo", todo);
  }
  await claude.call("create_todo", { title: "hidden", due_date: day(-9) });

  const { next_todos, counts } = await codex.call("get_home");
  expect(next_todos.map(({ title }) => title)).toEqual(["late", "later", "undated"]);
  expect(counts).toMatchObject({ open_todos: 3, overdue_todos: 1, done_todos: 1 });
});

test("days end at the workspace's midnight, across a change of the clocks and a change of the zone", async () => {
  const bus = await start();
  await bus.admin("set_time_zone", { time_zone: "America/New_York" });
  // The 2nd has 25 hours there.
  for (const time of ["02T03:50", "02T04:10", "03T04:50", "03T05:10"]) {
    await moveTo(bus, `2042-11-${time}Z`);
    await happen(bus, 1);
  }
  await bus.advance(2 * HOUR);
  expect(await busyDays(bus.codex)).toEqual({ "2042-11-01": 1, "2042-11-02": 2, "2042-11-03": 1 });
  const trend = await trendOf(bus.codex);
  expect([trend.length, trend[0].day, trend[13].day]).toEqual([14, "2042-10-21", "2042-11-03"]);

  await bus.admin("set_time_zone", { time_zone: "Asia/Kathmandu" });
  // The third is that change itself.
  expect(await busyDays(bus.codex)).toEqual({ "2042-11-02": 2, "2042-11-03": 3 });
});

test("the trend outlives a short log", async () => {
  const bus = await start({ RETENTION_DAYS: 1 });
  await moveTo(bus, "2042-05-01T12:00Z");
  await happen(bus, 3);
  await bus.advance(2 * HOUR);
  await bus.advance(5 * DAY);

  expect((await bus.codex.call("list_activity")).events).toEqual([]);
  expect(await busyDays(bus.codex)).toEqual({ "2042-05-01": 3 });
});

test("a long log is counted once, however many read it at the same time", async () => {
  const bus = await start();
  await moveTo(bus, "2042-05-01T12:00Z");
  await happen(bus, 2.5 * BATCH_EVENTS);

  const reads = await Promise.all([bus.codex, bus.claude, bus.codex].map(busyDays));
  expect(reads).toEqual(Array(3).fill({ "2042-05-01": 2.5 * BATCH_EVENTS }));
});
