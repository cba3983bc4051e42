import { expect, test } from "vitest";
import { IS_FULL_RUN, LONG, report, scaled, sqlOn, until } from "#test";
import { startCapped } from "./capped.ts";

/** Room for garbage that is not yet collected. What each reader is owed is several times as much. */
const SLACK_MB = 100;

/** Resolves once the server has done all that it is going to do. */
async function untilIdle(server) {
  let last = 0;
  await until(async () => {
    await new Promise((resolve) => setTimeout(resolve, 250));
    const before = last;
    last = await server.cpuSeconds();
    return last - before < 0.025;
  }, LONG.timeout);
}

async function expectFlatMemory(server, title, stall) {
  const before = await server.memoryMb();
  await stall();
  await untilIdle(server);
  const grownMb = (await server.memoryMb()) - before;
  expect(grownMb).toBeLessThan(SLACK_MB);
  await server.expectAlive();
  report(`${title}: the server grew by ${Math.round(grownMb)} MB`);
}

test("event streams that are never read hold a page each, however far behind they are", LONG, async () => {
  const server = await startCapped();
  const [{ value: head }] = await sqlOn(server.env, "select value from sequence");
  const [events, readers] = [5000, scaled(10, 30)];
  await sqlOn(
    server.env,
    `with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${events})
     insert into events select ${head} + n, 'test.filled', '${"x".repeat(6000)}', 'claude', 'everyone', null, 0, 0, 0 from numbers`,
    `update sequence set value = value + ${events}`,
  );
  const sockets = await Promise.all(Array.from({ length: readers }, server.connection));
  await expectFlatMemory(server, `${readers} unread streams, each 30 MB behind`, async () => {
    for (const socket of sockets) socket.write(server.head(`GET /api/events?since=${head}`));
    await until(async () => (await server.openWaits()) === readers);
  });
  for (const socket of sockets) socket.destroy();
  await until(async () => (await server.openWaits()) === 0);
});

test("a client that keeps asking on one connection, and reads no answer, is cut off", LONG, async () => {
  const server = await startCapped();
  const socket = await server.connection();
  await fetch(`${server.url}/api/openapi.json`);
  // It needs no key, and its answer is among the largest.
  const request = "GET /api/openapi.json HTTP/1.1\r\nhost: localhost\r\n\r\n";
  await expectFlatMemory(server, "20,000 unread answers", () => socket.write(request.repeat(20_000)));
  await until(() => socket.resume().destroyed);
});

// It takes tens of thousands of calls to fill the pipe and the backlog behind it.
if (IS_FULL_RUN) {
  test("a log that nobody reads holds up no call, and loses lines instead of keeping them", LONG, async () => {
    const server = await startCapped();
    const [callers, each] = [10, 5000];
    server.child.stderr.pause();
    async function call() {
      for (let n = 0; n < each; n++) await server.codex.call("whoami");
    }
    await Promise.all(Array.from({ length: callers }, call)).finally(() => server.child.stderr.resume());
    server.child.kill("SIGTERM");
    expect(await server.exited).toBe(0);
    expect(server.logged().split("\n").length).toBeLessThan(callers * each);
  });
}
