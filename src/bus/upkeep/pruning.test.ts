import { expect, test } from "vitest";
import { DAY, HOUR, SERVER } from "#kernel";
import { EVERYONE } from "#runtime";
import { sqlOn, startBus, texts } from "#test";

const count = async (bus, rows) => (await sqlOn(bus.env, `select count(*) as count from ${rows}`))[0].count;

test("old events go, in as many batches as it takes; messages and newer events stay", async () => {
  const bus = await startBus();
  const { codex, claude } = bus;
  const { cursor } = await claude.call("list_changes");
  await codex.call("send_message", { to: "claude", kind: "note", text: "old" });
  await bus.app.services.write(SERVER, async (change) => {
    for (let n = 0; n < 1100; n++) change.emit("test.filled", { subject: "none", audience: [EVERYONE] });
  });
  await bus.advance(29 * DAY);
  expect(await count(bus, "events where type = 'test.filled'")).toBe(1100);
  await codex.call("send_message", { to: "claude", kind: "note", text: "recent" });

  await bus.advance(DAY + HOUR);
  expect(await count(bus, "events where type = 'test.filled'")).toBe(0);
  expect(await count(bus, "events where type = 'message.sent'")).toBe(1);
  expect(await claude.call("list_changes", { since: cursor })).toMatchObject({ reset: true });
  expect(texts(await claude.call("read_inbox", { since: cursor }))).toEqual(["old", "recent"]);
});

test("an idempotency key is kept for seven days, whatever RETENTION_DAYS says", async () => {
  const bus = await startBus({ settings: { RETENTION_DAYS: 1 } });
  await bus.codex.call("set_status", { status: "busy", idempotency_key: "a" });
  await bus.advance(7 * DAY - HOUR);
  expect(await count(bus, "idempotency_keys")).toBe(1);
  await bus.advance(2 * HOUR);
  expect(await count(bus, "idempotency_keys")).toBe(0);
});

test("a job that failed for good goes, and one that still waits stays however old", async () => {
  const bus = await startBus({ settings: { RETENTION_DAYS: 1 } });
  await bus.app.services.write(SERVER, async (change) => {
    for (const kind of ["test.failed", "test.waiting"]) change.schedule({ kind }, null);
  });
  await sqlOn(bus.env, "update jobs set run_at = null where kind = 'test.failed'");
  await bus.advance(2 * HOUR);
  expect(await count(bus, "jobs where kind like 'test.%'")).toBe(2);
  await bus.advance(DAY);
  expect(await sqlOn(bus.env, "select kind from jobs where kind like 'test.%'")).toEqual([{ kind: "test.waiting" }]);
});
