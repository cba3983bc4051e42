import fc from "fast-check";
import { expect, test } from "vitest";
import { authenticateKey } from "#bus/members";
import { MINUTE } from "#kernel";
import { startBus } from "#test";

const AGENTS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"];
const TASKS = 200;
const FILES = Array.from({ length: 24 }, (_, n) => `src/part${n % 6}/file${n}.ts`);
const [room, project] = ["general", "shop"];
/** Each round, every agent that is up makes its next call, all at once. Then the clock moves on by one round. */
const ROUND_MS = 10 * MINUTE;
const HELD_FOR_ROUNDS = 4;

function dice(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 5000 });
  let next = 0;
  return (sides) => rolls[next++ % rolls.length] % sides;
}

const filesUnder = (path) => FILES.filter((file) => file.startsWith(path.replace("**", "")));

/** What an agent does, a call at a time. It knows only what the bus tells it, so it can start afresh at any point. */
function* work(pathsOf) {
  let task = (yield ["get_briefing"]).result.tasks[0];
  yield ["release_files", { project }];
  for (;;) {
    const seconds = (HELD_FOR_ROUNDS * ROUND_MS) / 1000;
    while (!task) task = (yield ["claim_task", { room, lease_seconds: seconds }]).result.task;
    const wanted = { project, paths: pathsOf.get(task.id), ttl_seconds: seconds };
    while ((yield ["reserve_files", wanted]).code !== "ok");
    yield ["update_task", { id: task.id, status: "done" }];
    yield ["release_files", { project }];
    task = undefined;
  }
}

test("eight agents finish 200 dependent tasks while some crash and return", async () => {
  const bus = await startBus({ agents: AGENTS, settings: { STALL_MINUTES: 0 } });
  const roll = dice(6);
  const [pathsOf, blockersOf] = [new Map(), new Map()];
  for (let n = 0; n < TASKS; n++) {
    const earlier = [...pathsOf.keys()];
    const depends_on = n < 10 ? [] : Array.from({ length: roll(3) }, () => earlier[roll(n)]);
    const { task } = await bus.admin("create_task", { room, title: `Task ${n}`, depends_on });
    pathsOf.set(task.id, [
      FILES[roll(FILES.length)],
      roll(8) === 0 ? `src/part${roll(6)}/**` : FILES[roll(FILES.length)],
    ]);
    blockersOf.set(task.id, depends_on);
  }

  const finished = [];
  const seen = { crashes: 0, refusedFiles: 0, refusedLateUpdates: 0 };
  /** What each agent was granted and has not given up, by its own account. */
  const grants = new Map();
  const agents = AGENTS.map((name, n) => ({
    name,
    roll: dice(n),
    script: work(pathsOf),
    answer: undefined,
    downFor: 0,
  }));

  // Past HTTP, which would be most of the cost of these thousands of calls.
  async function attempt(name, operation, input) {
    const credential = await authenticateKey(bus.app.services, bus[name].token);
    return bus.app.dispatcher.call({ name: operation, credential, input, surface: "mcp" }).then(
      (result) => ({ code: "ok", result }),
      ({ code, message }) => ({ code, detail: message }),
    );
  }

  async function act(agent) {
    if (agent.downFor-- > 0) return;
    const [operation, input] = agent.script.next(agent.answer).value;
    if (operation === "release_files") grants.delete(agent.name);
    agent.answer = await attempt(agent.name, operation, input);
    const { code, result } = agent.answer;
    expect(["ok", "conflict"], agent.answer.detail).toContain(code);
    if (operation === "reserve_files" && code === "ok") grants.set(agent.name, result.reservations);
    if (operation === "reserve_files" && code !== "ok") seen.refusedFiles++;
    if (operation === "update_task" && code === "ok") finished.push(input.id);
    if (operation === "update_task" && code !== "ok") seen.refusedLateUpdates++;

    if (agent.roll(25) > 0) return;
    seen.crashes++;
    agent.downFor = 1 + agent.roll(3 * HELD_FOR_ROUNDS);
    // Half come back remembering nothing, and half carry on as if no time had passed.
    if (agent.roll(2) === 0) agent.script = work(pathsOf);
  }

  for (let round = 0; finished.length < TASKS; round++) {
    expect(round, "the work goes on").toBeLessThan(1000);
    await Promise.all(agents.map(act));
    const held = [...grants.values()].flatMap((reservations) => {
      const inForce = reservations.filter(({ expires_at }) => Date.parse(expires_at) > bus.now());
      return [...new Set(inForce.flatMap(({ path }) => filesUnder(path)))];
    });
    expect(held, "no file has two holders").toEqual([...new Set(held)]);
    await bus.advance(ROUND_MS);
  }

  expect(finished.toSorted()).toEqual([...pathsOf.keys()].sort());
  const { db } = bus.app.services;
  const done = await db
    .selectFrom("task_history")
    .select("task_id")
    .where("status", "=", "done")
    .orderBy("seq")
    .execute();
  const order = done.map(({ task_id }) => task_id);
  expect(order).toHaveLength(TASKS);
  for (const [id, blockers] of blockersOf) {
    for (const blocker of blockers) expect(order.indexOf(blocker)).toBeLessThan(order.indexOf(id));
  }
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(0);
}, 180_000);
