import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "#kernel";
import { does, startAutomations } from "#test";

const YEAR = new Date().getUTCFullYear() + 1;

/** 01:00 UTC on the month's last Sunday, when Berlin's clocks change. */
function clockChange(month) {
  const last = new Date(Date.UTC(YEAR, month, 0, 1));
  return last.getTime() - last.getUTCDay() * DAY;
}

async function timesFired(bus, schedule) {
  const firings = await Promise.all((await bus.logOf(schedule)).map((firing) => bus.ended(firing)));
  return firings.map(({ payload_json }) => Date.parse(JSON.parse(payload_json).scheduled_at));
}

test("a schedule is described in words, with its next three times, in the workspace's zone unless it has one", async () => {
  const { codex, owner, ...bus } = await startAutomations();
  await owner.call("set_time_zone", { time_zone: "Asia/Tokyo" });
  await bus.advance(Date.UTC(YEAR, 8, 1) - bus.now());

  expect(await codex.call("preview_schedule", { cron: "0 9 L * *" })).toMatchObject({
    description: "At 09:00, on the last day of the month (Asia/Tokyo)",
    next: ["09-30", "10-31", "11-30"].map((day) => `${YEAR}-${day}T00:00:00.000Z`),
  });
  expect(await codex.call("preview_schedule", { interval_minutes: 120 })).toMatchObject({
    description: "Every 2 hours",
  });
  expect(await codex.call("create_schedule", { ...does("log"), cron: "0 9 * * *" })).toMatchObject({
    trigger_config: { time_zone: "Asia/Tokyo" },
    next_run_at: `${YEAR}-09-02T00:00:00.000Z`,
  });
  expect(await codex.call("create_schedule", { ...does("log"), cron: "0 9 * * *", time_zone: "UTC" })).toMatchObject({
    next_run_at: `${YEAR}-09-01T09:00:00.000Z`,
  });
});

test("a bad cadence is refused when it is saved", async () => {
  const { codex } = await startAutomations();
  const bad = [
    ...["61 * * * *", "* * * * * *", "every day", "0 0 30 2 *", "a b c d e", "*/0 * * * *"].map((cron) => ({ cron })),
    { cron: "0 9 * * *", time_zone: "Mars/Olympus" },
    { cron: "0 9 * * *", interval_minutes: 5 },
    { interval_minutes: 0 },
    {},
  ];
  for (const cadence of bad)
    expect(await codex.outcome("create_schedule", { ...does("log"), ...cadence }), JSON.stringify(cadence)).toBe(
      "invalid",
    );
  expect((await codex.call("list_automations")).automations).toEqual([]);
});

test.each([
  ["skip 02:30", 3, [-DAY + 30 * MINUTE, 0, DAY - 30 * MINUTE]],
  ["pass 02:30 twice", 10, [-DAY - 30 * MINUTE, -30 * MINUTE, DAY + 30 * MINUTE]],
])("on two servers, 02:30 fires once on the night when the clocks %s", async (_night, month, offsets) => {
  const bus = await startAutomations();
  const second = await bus.secondServer();
  const change = clockChange(month);
  await bus.advance(change - 27 * HOUR - bus.now());
  const schedule = await bus.codex.call("create_schedule", {
    ...does("log"),
    cron: "30 2 * * *",
    time_zone: "Europe/Berlin",
  });
  while (bus.now() < change + 27 * HOUR) {
    const step = Math.abs(bus.now() - change) <= 3 * HOUR ? 20 * MINUTE : 3 * HOUR;
    await Promise.all([bus.advance(step), second.advance(0)]);
  }
  expect(await timesFired(bus, schedule)).toEqual(offsets.map((offset) => change + offset));
});

test("after downtime a schedule catches up once, and keeps its step", async () => {
  const bus = await startAutomations();
  const schedule = await bus.codex.call("create_schedule", { ...does("log"), interval_minutes: 60 });
  const first = Date.parse(schedule.next_run_at);
  await bus.advance(5.5 * HOUR);
  await bus.restart();
  await bus.advance(40 * MINUTE);
  expect(await timesFired(bus, schedule)).toEqual([first, first + 5 * HOUR]);
});

test("a schedule that was off makes nothing up, and a new cadence holds at once", async () => {
  const bus = await startAutomations();
  const { id } = await bus.codex.call("create_schedule", { ...does("log"), interval_minutes: 60 });
  expect(await bus.codex.call("update_automation", { id, enabled: false })).toMatchObject({ next_run_at: null });
  await bus.advance(DAY);
  await bus.codex.call("update_automation", { id, enabled: true, trigger_config: { interval_minutes: 5 } });
  await bus.advance(4 * MINUTE);
  expect(await bus.logOf({ id })).toEqual([]);
  await bus.advance(MINUTE);
  expect(await bus.logOf({ id })).toHaveLength(1);
});

test("a scheduled agent has its owner's tools and memory, and its answer is sent on", async () => {
  const bus = await startAutomations();
  const { codex, model } = bus;
  await codex.call("remember", { content: "Prefers short briefs" });
  model.script("All quiet.");
  const schedule = await codex.call("create_schedule", {
    ...does("run_agent", { prompt: "Brief me", report_to: "codex" }),
    interval_minutes: 60,
  });
  await bus.advance(HOUR);

  expect(await bus.ended((await bus.logOf(schedule))[0])).toMatchObject({
    status: "ok",
    outcome: "All quiet.",
    trusted: true,
  });
  expect(model.heard()).toContain("Prefers short briefs");
  expect(model.requests[0].tools.length).toBeGreaterThan(10);
  expect((await codex.call("read_inbox")).messages).toMatchObject([
    { kind: "note", text: "All quiet.", untrusted: true },
  ]);
  expect((await codex.call("list_automations", { agent: "ai" })).automations).toHaveLength(1);
});

test("a time is skipped while the last one is still under way", async () => {
  const bus = await startAutomations();
  await bus.owner.call("set_tool_policy", { name: "create_todo", policy: "ask" });
  const schedule = await bus.codex.call("create_schedule", {
    ...does("run_tool", { tool: "create_todo", input: { title: "A" } }),
    interval_minutes: 1,
  });
  for (let time = 0; time < 2; time++) await bus.advance(MINUTE);
  expect((await bus.logOf(schedule)).map(({ status }) => status)).toEqual(["waiting", "skipped"]);
});
