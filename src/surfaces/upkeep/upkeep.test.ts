import { expect, test } from "vitest";
import { startBus } from "#test";

const ADMIN_SECRET = "a-secret-for-the-admin";
const CRON_SECRET = "a-secret-for-the-cron";
const get = (bus, path, secret) => bus.withToken(secret).send("GET", path);

test.each([
  ["/metrics", ADMIN_SECRET, CRON_SECRET, 404],
  ["/api/cron/keep-warm", CRON_SECRET, ADMIN_SECRET, 401],
])("%s opens to its own secret only, and to none while that is unset", async (path, secret, other, whenUnset) => {
  const closed = await startBus({ agents: [] });
  for (const tried of ["", "undefined", secret]) expect((await get(closed, path, tried)).status).toBe(whenUnset);

  const bus = await startBus({ settings: { ADMIN_SECRET, CRON_SECRET } });
  for (const tried of ["", other, bus.codex.token]) expect((await get(bus, path, tried)).status).toBe(401);
  expect((await bus.owner.send("GET", path)).status).toBe(401);
  expect((await get(bus, path, secret)).status).toBe(200);
});

test("guessing the secret at /metrics is locked out, as it is at /api/admin", async () => {
  const bus = await startBus({ agents: [], settings: { ADMIN_SECRET } });
  for (let guess = 0; guess < 5; guess++) await get(bus, "/metrics", `guess-${guess}`);
  expect((await get(bus, "/metrics", ADMIN_SECRET)).status).toBe(429);
});

test("metrics count calls, waits and jobs, under labels that a caller cannot choose", async () => {
  const bus = await startBus({ settings: { ADMIN_SECRET } });
  const scrape = async () => (await get(bus, "/metrics", ADMIN_SECRET)).text();
  await scrape();
  await bus.codex.call("send_message", { to: "claude", text: "hello" });
  await bus.codex.over("rest").attempt("send_message", { to: "nobody", text: "hello" });
  await bus.codex.attempt("my_own_label");
  const waiting = bus.codex.call("wait_for_messages");
  await bus.waiting();

  const metrics = await scrape();
  expect(metrics.split("\n")).toEqual(
    expect.arrayContaining([
      'agent_bus_calls_total{operation="send_message",surface="mcp",outcome="ok"} 1',
      'agent_bus_calls_total{operation="send_message",surface="rest",outcome="not_found"} 1',
      'agent_bus_call_duration_seconds_count{operation="send_message"} 2',
      'agent_bus_jobs{kind="mail.close_overdue",state="scheduled"} 1',
      'agent_bus_job_lag_seconds{kind="mail.close_overdue"} 0',
      "agent_bus_open_waits 1",
      "agent_bus_storage_up 1",
    ]),
  );
  expect(metrics).toContain("process_resident_memory_bytes");
  expect(metrics).not.toContain("my_own_label");
  await bus.stop();
  await waiting;
});
