import { expect, test } from "vitest";
import { LONG, scaled, sqlOn, startBus, texts, until } from "#test";
import { startCapped } from "./capped.ts";

test("past MAX_OPEN_WAITS, waits and event streams are refused, all else works, and a hang-up makes room", async () => {
  const bus = await startBus({ settings: { MAX_OPEN_WAITS: 2 } });
  const { codex, claude, owner } = bus;
  const stream = await owner.send("GET", "/chat/api/events");
  const waiting = claude.call("wait_for_messages");
  await bus.waiting(2);

  expect(await codex.outcome("wait_for_messages")).toBe("rate_limited");
  const refused = await codex.send("GET", "/api/events");
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "5"]);
  expect(await codex.outcome("read_inbox")).toBe("ok");

  await stream.body.cancel();
  await until(() => bus.app.services.feed.openSubscriptions === 1);
  expect(await codex.outcome("wait_for_messages", { timeout_seconds: 0.01 })).toBe("ok");
  await codex.call("send_message", { to: "claude", text: "hello" });
  expect(texts(await waiting)).toEqual(["hello"]);
});

test("one member's event streams cannot take every place", async () => {
  const { codex, claude } = await startBus();
  const open = (client) => client.send("GET", "/api/events");
  const streams = await Promise.all(Array.from({ length: 101 }, () => open(codex)));
  expect(streams.filter(({ status }) => status === 429)).toHaveLength(1);
  expect((await open(claude)).status).toBe(200);
  await streams.find(({ ok }) => ok).body.cancel();
  await until(async () => (await open(codex)).ok);
});

test("a full house of waits fits the caps, and leaves nothing behind", LONG, async () => {
  const count = scaled(200, 7500);
  const server = await startCapped({ MAX_OPEN_WAITS: count, WAIT_MAX_SECONDS: 50 });
  const sockets = [];
  while (sockets.length < count) {
    const opened = await Promise.all(Array.from({ length: 200 }, server.connection));
    for (const socket of opened) {
      const wait = () => socket.write(server.head("GET /api/wait"));
      // On a slow machine the first waits time out before the last are open.
      socket.on("data", wait);
      wait();
    }
    sockets.push(...opened);
  }
  await until(async () => (await server.openWaits()) === count, LONG.timeout);
  expect(await server.claude.outcome("wait_for_messages")).toBe("rate_limited");
  for (const socket of sockets) socket.destroy();
  await until(async () => (await server.openWaits()) === 0, LONG.timeout);
});

test("of a flood of calls, exactly the allowance is served, and other members are not held up", LONG, async () => {
  const server = await startCapped({ RATE_LIMIT_MAX: 120, RATE_LIMIT_WINDOW_SECONDS: 3600 });
  const tally = { ok: 0, rate_limited: 0 };
  const [callers, each] = [20, scaled(15, 1000)];
  async function flood() {
    for (let n = 0; n < each; n++) tally[await server.codex.outcome("send_message", { to: "claude", text: "again" })]++;
  }
  await Promise.all(Array.from({ length: callers }, flood));
  expect(tally).toEqual({ ok: 120, rate_limited: callers * each - 120 });
  expect(await sqlOn(server.env, "select count(*) as count from messages")).toEqual([{ count: 120 }]);
  await server.expectAlive();
});
