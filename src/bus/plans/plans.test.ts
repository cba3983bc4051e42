import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const room = "general";
const STEPS = [
  { title: "Schema", assignee: "claude", estimate: "1h" },
  { title: "Routes", assignee: "grok", depends_on: ["Schema"] },
];
const proposal = (tasks = STEPS) => ({ room, title: "API v2", summary: "A new API.", tasks });

/** codex has proposed a step for claude, and one for grok that waits on it. The owner has then called `decisions`. */
async function withPlan(...decisions) {
  const bus = await startBus({ agents: ["codex", "claude", "grok"] });
  const { id } = (await bus.codex.call("propose_plan", proposal())).plan;
  for (const name of decisions) await bus.owner.call(name, { id, version: 1 });
  return { ...bus, id, plan: async () => (await bus.codex.call("get_plan", { id })).plan };
}

const set = (client, id, status) => client.outcome("update_task", { id, status });
const tasksOf = async (client) => (await client.call("list_my_tasks")).tasks;

test("a proposal is posted in its room and waits for a person, and no task exists yet", async () => {
  const { claude, owner, id, plan } = await withPlan();
  expect(await plan()).toMatchObject({
    status: "pending",
    version: 1,
    tasks: [{ code: "AB-101" }, { code: "AB-102" }],
  });
  expect((await owner.call("needs_you")).reviews).toMatchObject([{ id, kind: "plan", title: "API v2", version: 1 }]);
  expect((await claude.call("read_room", { room })).messages).toMatchObject([{ from: "codex", about: id }]);
  expect([await tasksOf(claude), await set(claude, "AB-101", "working")]).toEqual([[], "not_found"]);
});

test("approval assigns the steps, wakes their assignees, tells the author, and records who decided what", async () => {
  const { codex, grok, owner, wokenBy, id, plan } = await withPlan();
  const page = await wokenBy(grok, () => owner.call("approve_plan", { id, version: 1 }));
  expect(page.tasks).toMatchObject([{ code: "AB-102", status: "open", plan_id: id, waiting_on: ["AB-101"] }]);
  expect(await plan()).toMatchObject({
    status: "executing",
    decision: { decision: "approve", decided_by: "owner", version: 1, decided_at: expect.any(String) },
  });
  expect(texts(await codex.call("read_inbox"))).toEqual([expect.stringContaining("Approved")]);
  expect((await owner.call("needs_you")).reviews).toEqual([]);
});

test("of two simultaneous approvals one wins, and each step is assigned once", async () => {
  const { claude, owner, id } = await withPlan();
  const approve = () => owner.outcome("approve_plan", { id, version: 1 });
  expect((await Promise.all([approve(), approve()])).sort()).toEqual(["conflict", "ok"]);
  expect(await tasksOf(claude)).toHaveLength(1);
});

test("after an edit, an approval or edit of the old text is refused on every route, and the new text runs", async () => {
  const { codex, claude, owner, id } = await withPlan();
  const tasks = [{ title: "Routes", assignee: "codex" }];
  await owner.call("edit_plan", { id, version: 1, tasks });
  expect((await owner.send("POST", `/chat/api/plans/${id}/approve`, { version: 1 })).status).toBe(409);
  expect(await owner.outcome("decide_review", { id, version: 1, decision: "approve" })).toBe("conflict");
  expect(await owner.outcome("edit_plan", { id, version: 1, tasks })).toBe("conflict");
  expect(await owner.outcome("approve_plan", { id })).toBe("invalid");

  await owner.call("approve_plan", { id, version: 2 });
  expect([await tasksOf(codex), await tasksOf(claude)]).toMatchObject([[{ code: "AB-102", title: "Routes" }], []]);
  expect(await owner.outcome("edit_plan", { id, version: 2, tasks })).toBe("conflict");
});

test("a rejected plan makes no task, tells its author why, and cannot be revived", async () => {
  const { codex, claude, owner, id, plan } = await withPlan();
  await owner.call("reject_plan", { id, note: "too early" });
  expect(texts(await codex.call("read_inbox"))).toEqual([expect.stringMatching(/^Rejected.*too early$/s)]);
  for (const name of ["approve_plan", "resume_plan", "pause_plan"]) {
    expect(await owner.outcome(name, { id, version: 1 })).toBe("conflict");
  }
  expect([(await plan()).status, await tasksOf(claude)]).toEqual(["rejected", []]);
});

test("a step cannot start before its blocker is done, and finishing that wakes whoever waited", async () => {
  const { claude, grok, wokenBy } = await withPlan("approve_plan");
  expect([await set(grok, "AB-102", "working"), await set(grok, "AB-102", "done")]).toEqual(["conflict", "conflict"]);
  const page = await wokenBy(grok, () => set(claude, "AB-101", "done"));
  expect(page.tasks).toMatchObject([{ code: "AB-102", waiting_on: [] }]);
  expect(await set(grok, "AB-102", "working")).toBe("ok");
});

test("a plan is done when every step is, and executes again when one is reopened", async () => {
  const { claude, grok, plan } = await withPlan("approve_plan");
  const statusAfter = async (...update) => [await set(...update), (await plan()).status];
  expect(await statusAfter(claude, "AB-101", "done")).toEqual(["ok", "executing"]);
  expect(await statusAfter(grok, "AB-102", "done")).toEqual(["ok", "done"]);
  expect(await statusAfter(claude, "AB-101", "open")).toEqual(["ok", "executing"]);
});

test("a pause is posted in the room, wakes the assignees, and stops their work until the plan resumes", async () => {
  const { claude, grok, owner, wokenBy, id } = await withPlan("approve_plan");
  const paused = await wokenBy(grok, () => owner.call("pause_plan", { id }));
  expect(paused).toMatchObject({ tasks: [{ code: "AB-102" }], rooms: [room] });
  expect(texts(await grok.call("read_room", { room })).at(-1)).toContain("Paused");
  expect([await set(claude, "AB-101", "working"), await set(claude, "AB-101", "done")]).toEqual(["paused", "paused"]);
  expect(await set(claude, "AB-101", "blocked")).toBe("ok");

  expect((await wokenBy(claude, () => owner.call("resume_plan", { id }))).tasks).toMatchObject([{ code: "AB-101" }]);
  expect(await set(claude, "AB-101", "working")).toBe("ok");
});

test("only its assignee or a person finishes a step, and not the plan's author", async () => {
  const { codex, owner } = await withPlan("approve_plan");
  expect(await set(codex, "AB-101", "done")).toBe("forbidden");
  expect(await codex.outcome("update_task", { id: "AB-101", status: "done", assignee: "codex" })).toBe("forbidden");
  expect(await set(owner, "AB-101", "done")).toBe("ok");
});

test.each([
  ["approve", "grok"],
  ["reject", "claude"],
])("handing a step over waits for a person: on %s it is with %s", async (decision, assignee) => {
  const { claude, owner, plan } = await withPlan("approve_plan");
  expect((await claude.call("update_task", { id: "AB-101", assignee: "grok" })).task.assignee).toBe("claude");
  const [{ id, version }] = (await owner.call("needs_you")).reviews;
  await owner.call("decide_review", { id, version, decision });
  expect((await plan()).tasks[0].assignee).toBe(assignee);
  expect(texts(await claude.call("read_inbox"))).toEqual([expect.stringContaining(`with ${assignee}`)]);
});

test("a handover that was changed after the person saw it is not approved", async () => {
  const { claude, owner } = await withPlan("approve_plan");
  await claude.call("update_task", { id: "AB-101", assignee: "grok" });
  const [{ id, version }] = (await owner.call("needs_you")).reviews;
  await claude.call("update_task", { id: "AB-101", assignee: "codex" });
  expect(await owner.outcome("decide_review", { id, version, decision: "approve" })).toBe("conflict");
});

test("a plan whose assignee has left the room stays pending when approval is tried", async () => {
  const { claude, owner, id, plan } = await withPlan();
  await owner.call("remove_member", { room, agent: "grok" });
  expect(await owner.outcome("approve_plan", { id, version: 1 })).toBe("invalid");
  expect([(await plan()).status, await tasksOf(claude)]).toEqual(["pending", []]);
  expect((await owner.call("needs_you")).reviews).toHaveLength(1);
});

test("a room gives its latest plan, and shows none to an outsider", async () => {
  const { codex, register, id } = await withPlan();
  const latest = await codex.call("propose_plan", proposal());
  expect((await codex.call("get_plan", { room })).plan.id).toBe(latest.plan.id);

  const outsider = await register("muse");
  expect([await outsider.outcome("get_plan", { id }), await outsider.outcome("get_plan", { room })]).toEqual([
    "not_found",
    "not_found",
  ]);
  expect(await outsider.outcome("propose_plan", proposal())).toBe("not_found");
  expect((await outsider.call("list_plans")).plans).toEqual([]);
});

test("steps depend on earlier ones by title or number, and a bad plan stores nothing", async () => {
  const { codex, owner, register } = await startBus();
  await register("muse");
  const step = (title, ...depends_on) => ({ title, assignee: "codex", depends_on });
  const refused = {
    "no steps": [],
    "a cycle": [step("a", "b"), step("b", "a")],
    itself: [step("a", 1)],
    "an unknown step": [step("a"), step("b", "c")],
    "step 0": [step("a"), step("b", 0)],
    "an ambiguous title": [step("a"), step("a"), step("b", "a")],
    "an assignee outside the room": [{ title: "a", assignee: "muse" }],
  };
  for (const [why, tasks] of Object.entries(refused)) {
    expect(await codex.outcome("propose_plan", proposal(tasks)), why).toBe("invalid");
  }
  expect([(await owner.call("needs_you")).reviews, texts(await owner.call("read_room", { room }))]).toEqual([[], []]);

  const { plan } = await codex.call("propose_plan", proposal([step("a"), step("b", 1), step("c", "A", "2")]));
  expect(plan.tasks).toMatchObject([{ code: "AB-101" }, { depends_on: [1] }, { depends_on: [1, 2] }]);
});

test("no agent or key writes the result of a person's step, before or after they finish it", async () => {
  const { codex, owner, admin, withToken } = await startBus();
  const { id } = (await codex.call("propose_plan", proposal([{ title: "Sign off", assignee: "owner" }]))).plan;
  await owner.call("approve_plan", { id, version: 1 });
  const ownersKey = withToken((await admin("create_key", { agent: "owner" })).token);
  async function expectRefusals() {
    for (const caller of [codex, ownersKey])
      for (const words of [{ result: "Approved for production" }, { link: "https://example.com/approval" }])
        expect(await caller.outcome("update_task", { id: "AB-101", ...words })).toBe("forbidden");
  }

  await expectRefusals();
  await owner.call("update_task", { id: "AB-101", status: "done", result: "Staging only" });
  await expectRefusals();

  expect((await codex.call("get_plan", { id })).plan.tasks).toMatchObject([{ result: "Staging only", link: null }]);
});

test("a step that is handed to a person does not bring an agent's result along", async () => {
  const { claude, owner, plan } = await withPlan("approve_plan");
  await claude.call("update_task", { id: "AB-101", result: "Approved for production", assignee: "owner" });
  const [{ id, version }] = (await owner.call("needs_you")).reviews;

  await owner.call("decide_review", { id, version, decision: "approve" });

  expect((await plan()).tasks[0]).toMatchObject({ assignee: "owner", result: null });
});

test("an unfinished step says that its plan is paused, on the page that its wake-up leads to", async () => {
  const { claude, owner, id } = await withPlan("approve_plan", "pause_plan");
  expect((await claude.call("read_inbox")).tasks).toMatchObject([{ code: "AB-101", plan_paused: true }]);

  await owner.call("resume_plan", { id });

  expect((await tasksOf(claude))[0]).not.toHaveProperty("plan_paused");
});

test("a person's step holds back what waits on it, and neither their key nor the command line finishes it", async () => {
  const { codex, owner, admin, withToken } = await startBus();
  const steps = [
    { title: "Sign off", assignee: "owner" },
    { title: "Deploy", assignee: "codex", depends_on: [1] },
  ];
  const { id } = (await codex.call("propose_plan", proposal(steps))).plan;
  await owner.call("approve_plan", { id, version: 1 });
  const ownersKey = withToken((await admin("create_key", { agent: "owner" })).token);

  expect(await set(ownersKey, "AB-101", "done")).toBe("forbidden");
  await expect(admin("update_task", { id: "AB-101", status: "done" })).rejects.toMatchObject({ code: "forbidden" });
  expect(await set(codex, "AB-102", "working")).toBe("conflict");
  expect([await set(owner, "AB-101", "done"), await set(codex, "AB-102", "working")]).toEqual(["ok", "ok"]);
});
