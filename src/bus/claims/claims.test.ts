import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "#kernel";
import { startBus, texts } from "#test";

const room = "general";
const create = async (member, title, more = {}) => (await member.call("create_task", { room, title, ...more })).task;
const claim = async (member, input) => (await member.call("claim_task", input)).task;

/** grok made a task, and codex has claimed it. */
async function claimed(input = {}) {
  const bus = await startBus({ agents: ["codex", "claude", "grok"] });
  const { id } = await create(bus.grok, "Triage");
  await claim(bus.codex, { id, ...input });
  return Object.assign(bus, { id, task: async () => (await bus.owner.call("get_task", { id })).task });
}

test("of eight clients that claim one task at once on two servers, one wins and the others are told who", async () => {
  const agents = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"];
  const bus = await startBus({ agents });
  const servers = [bus, await bus.secondServer()];
  const { id } = await create(bus.owner, "Triage");

  const answers = await Promise.all(
    agents.map((name, n) => servers[n % 2].withToken(bus[name].token).attempt("claim_task", { id })),
  );

  const [winner, ...others] = answers.sort((a, b) => Number(b.code === "ok") - Number(a.code === "ok"));
  expect(winner.result.task).toMatchObject({ status: "working", plan_id: null });
  const refusal = { code: "conflict", detail: expect.stringContaining(`taken by ${winner.result.task.assignee}`) };
  expect(others).toEqual(Array(7).fill(refusal));
});

test("with only a room, a claim takes the oldest task that is ready and not another's", async () => {
  const { codex, claude } = await startBus();
  const schema = await create(codex, "Schema", { assignee: "claude" });
  const routes = await create(codex, "Routes", { depends_on: [schema.code] });
  await create(codex, "Docs");
  await create(claude, "Lint", { assignee: "codex" });

  expect(routes).toMatchObject({ assignee: null, status: "open", waiting_on: [schema.code] });
  expect(await codex.outcome("claim_task", { id: routes.id })).toBe("conflict");
  expect(await codex.outcome("claim_task", { id: schema.id })).toBe("conflict");
  expect([(await claim(codex, { room })).title, (await claim(codex, {})).title]).toEqual(["Docs", "Lint"]);
  expect(await claim(codex, { room })).toBeNull();
  await claude.call("update_task", { id: schema.id, status: "done" });
  expect(await claim(codex, { room })).toMatchObject({ id: routes.id });
  expect(await claude.outcome("claim_task", { id: schema.id })).toBe("conflict");
});

test("tasks are made and claimed only within one's rooms", async () => {
  const bus = await startBus();
  const grok = await bus.register("grok");
  const { id } = await create(bus.codex, "Triage");

  expect(await grok.outcome("claim_task", { id })).toBe("not_found");
  expect(await grok.outcome("claim_task", { room })).toBe("not_found");
  expect(await claim(grok, {})).toBeNull();
  expect(await grok.outcome("create_task", { room, title: "x" })).toBe("not_found");
  expect(await bus.codex.outcome("create_task", { room, title: "x", assignee: "grok" })).toBe("invalid");
  expect(await bus.codex.outcome("create_task", { room, title: "x", depends_on: ["AB-999"] })).toBe("not_found");
  expect(await bus.claude.attempt("update_task", { id, status: "done" })).toMatchObject({
    code: "forbidden",
    detail: expect.stringContaining("claim_task"),
  });
});

test.each([
  [1800, 30 * MINUTE],
  [200, 200 * SECOND],
])(
  "any call renews a lease of %s seconds, and silence reopens the task and tells its creator",
  async (lease_seconds, leaseMs) => {
    const bus = await claimed({ lease_seconds });
    for (let call = 0; call < 3; call++) {
      await bus.advance(leaseMs * 0.8);
      await bus.codex.call("whoami");
    }
    await bus.restart();
    await bus.advance(leaseMs * 0.8);
    expect(await bus.task()).toMatchObject({ status: "working", assignee: "codex" });

    await bus.advance(leaseMs * 0.3);

    expect(await bus.task()).toMatchObject({ status: "open", assignee: null, former_assignees: ["codex"] });
    expect(await bus.task()).not.toHaveProperty("lease_ends_at");
    expect(texts(await bus.grok.call("read_inbox"))).toEqual([expect.stringMatching(/AB-101 is open again: codex/)]);
    expect(await claim(bus.claude, { room })).toMatchObject({ id: bus.id });
  },
);

test("a call that is not recorded still gets the whole lease, and writes nothing", async () => {
  const bus = await claimed();
  const before = await bus.task();
  await bus.advance(SECOND);

  await bus.codex.call("whoami");

  expect(await bus.task()).toEqual(before);
  await bus.advance(30 * MINUTE);
  expect(await bus.task()).toMatchObject({ status: "working" });
});

test("a lease that is over loses to a claim even while no job runs, and someone else's update does not renew it", async () => {
  const bus = await claimed();
  await bus.app.jobs.stop();
  await bus.advance(20 * MINUTE);
  await bus.grok.call("update_task", { id: bus.id, result: "see the log" });
  await bus.advance(11 * MINUTE);

  expect(await claim(bus.claude, { id: bus.id })).toMatchObject({ assignee: "claude" });
});

test("a late update stands if nobody has claimed the task since", async () => {
  const bus = await claimed();
  await bus.advance(HOUR);
  const resumed = await bus.codex.call("update_task", { id: bus.id, result: "half way" });
  expect(resumed.task).toMatchObject({ status: "working", assignee: "codex", lease_ends_at: expect.any(String) });

  await bus.advance(HOUR);
  const { task, remark } = await bus.codex.call("update_task", { id: bus.id, status: "done" });

  expect(task).toMatchObject({ status: "done", assignee: "codex", result: "half way" });
  expect(remark).toContain("lapsed");
});

test("a late update is a conflict once someone else has claimed the task, even from its creator", async () => {
  const bus = await claimed();
  const own = await create(bus.codex, "Own");
  await claim(bus.codex, { id: own.id });
  await bus.advance(HOUR);

  for (const id of [bus.id, own.id]) {
    await claim(bus.claude, { id });
    expect(await bus.codex.attempt("update_task", { id, status: "done" })).toMatchObject({
      code: "conflict",
      detail: expect.stringContaining("claude"),
    });
  }
  expect(await bus.task()).toMatchObject({ status: "working", assignee: "claude" });
  expect(await bus.codex.outcome("update_task", { id: own.id, assignee: "grok" })).toBe("ok");
});

test("a handover keeps the result and the history, ends the lease and tells the new assignee", async () => {
  const bus = await claimed();
  const { cursor } = await bus.claude.call("get_briefing");

  await bus.codex.call("update_task", { id: bus.id, assignee: "claude", result: "the cause is the cache" });
  await bus.advance(45 * MINUTE);

  expect((await bus.claude.call("wait_for_messages", { since: cursor })).tasks).toMatchObject([
    { status: "open", assignee: "claude", former_assignees: ["codex"], result: "the cause is the cache" },
  ]);
  const { history } = await bus.claude.call("get_task", { id: bus.id });
  expect(history.map(({ assignee }) => assignee)).toEqual([null, "codex", "claude"]);
  const { task } = await bus.claude.call("update_task", { id: bus.id, status: "working" });
  expect(task).not.toHaveProperty("lease_ends_at");
});

test("a blocked task stays with its holder, and setting it open gives it back", async () => {
  const bus = await claimed();
  await bus.codex.call("update_task", { id: bus.id, status: "blocked" });
  await bus.advance(45 * MINUTE);
  expect(await bus.task()).toMatchObject({ status: "blocked", assignee: "codex" });

  await bus.codex.call("update_task", { id: bus.id, status: "open" });

  expect(await claim(bus.claude, { room })).toMatchObject({ id: bus.id });
});

test("a person releases or reassigns a task, and its holder hears of it and cannot finish it", async () => {
  const bus = await claimed();
  const { cursor } = await bus.codex.call("get_briefing");
  expect(await bus.claude.outcome("release_task", { id: bus.id })).toBe("forbidden");

  await bus.owner.call("release_task", { id: bus.id });

  expect((await bus.codex.call("wait_for_messages", { since: cursor })).tasks).toMatchObject([{ assignee: null }]);
  expect(await bus.codex.outcome("update_task", { id: bus.id, status: "done" })).toBe("forbidden");
  await claim(bus.codex, { id: bus.id });
  await bus.owner.call("update_task", { id: bus.id, assignee: "claude" });
  await bus.advance(45 * MINUTE);
  expect(await bus.task()).toMatchObject({ status: "open", assignee: "claude" });
});

test("revoking an agent frees what it had claimed", async () => {
  const bus = await claimed();
  await bus.admin("revoke_agent", { name: "codex" });
  expect(await claim(bus.claude, { room })).toMatchObject({ id: bus.id });
});

test("claims are no way around a plan", async () => {
  const bus = await startBus();
  const { codex, claude, owner } = bus;
  const tasks = [{ title: "Step", assignee: "codex" }];
  const { plan } = await claude.call("propose_plan", { room, title: "Plan", summary: "One step", tasks });
  const [{ id }] = (await owner.call("approve_plan", { id: plan.id, version: 1 })).plan.tasks;

  await owner.call("pause_plan", { id: plan.id });
  expect([await codex.outcome("claim_task", { id }), await claim(codex, { room })]).toEqual(["paused", null]);
  await owner.call("resume_plan", { id: plan.id });
  await claim(codex, { room });
  await codex.call("update_task", { id, assignee: "claude" });
  await bus.advance(45 * MINUTE);

  expect(await claude.outcome("claim_task", { id })).toBe("conflict");
  expect(await owner.outcome("release_task", { id })).toBe("conflict");
  expect((await owner.call("needs_you")).reviews.map(({ kind }) => kind)).toEqual(["handover", "stalled"]);
  expect((await codex.call("update_task", { id, status: "done" })).task).toMatchObject({ assignee: "codex" });
});
