import fc from "fast-check";
import { expect, test } from "vitest";
import { startBus } from "#test";

const toolsets = ["bus", "workspace"];
const AGENTS = ["codex", "claude", "muse"];
const STATUS = { triage: "open", next: "open", doing: "working", blocked: "blocked", done: "done" };

const member = fc.constantFrom(...AGENTS, "owner");
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const call = (name, input = fc.constant({})) => fc.record({ name: fc.constant(name), input, by: member });
const todoChange = some({
  title: fc.constantFrom("one", "two"),
  notes: fc.constantFrom("first", "second"),
  status: fc.constantFrom(...Object.keys(STATUS)),
  assignee: member,
  visibility: fc.constantFrom("private", "workspace", "workspace"),
});
const taskChange = some({ status: fc.constantFrom("open", "working", "blocked", "done"), assignee: member });
const step = fc.oneof(
  { weight: 6, arbitrary: call("update_todo", todoChange) },
  { weight: 6, arbitrary: call("update_task", taskChange) },
  { weight: 3, arbitrary: call("claim_task", fc.constant({ lease_seconds: 600 })) },
  { weight: 3, arbitrary: call("restore_todo") },
  call("update_todo", fc.constant({ clear: ["assignee"] })),
  call("complete_todo"),
  call("delete_todo"),
  call("lapse"),
  call("revoke or register"),
);

async function stateOf({ app }, id) {
  const { db } = app.services;
  const row = await db.selectFrom("items").selectAll().where("id", "=", id).executeTakeFirst();
  const task = await db.selectFrom("tasks").selectAll().where("todo_id", "=", id).executeTakeFirst();
  return { todo: row && { ...row, ...JSON.parse(row.data) }, task };
}

function expectAgreement({ todo, task }, revoked) {
  if (todo) expect(task).toMatchObject({ title: todo.title, text: todo.notes || null });
  if (todo) expect(todo.completed_at !== null).toBe(todo.status === "done");
  if (!todo?.assignee || todo.archived_at !== null) return expect(task.status).toBe("done");
  expect(task).toMatchObject({ assignee: todo.assignee, status: STATUS[todo.status] });
  expect(task.result).toBeNull();
  if (todo.status !== "done") expect(revoked).not.toContain(todo.assignee);
}

test("whatever is done to either side, by anyone, a to-do and its task agree", async () => {
  const bus = await startBus({ agents: AGENTS, toolsets });
  const revoked = new Set();
  const succeeded = new Set();

  async function toggle(name) {
    if (revoked.delete(name)) bus[name] = await bus.register(name, { toolsets });
    else await bus.admin("revoke_agent", { name }).then(() => revoked.add(name));
  }

  async function perform({ name, input, by }, made) {
    if (name === "lapse") return bus.advance(700_000);
    if (name === "revoke or register") return toggle(by === "owner" ? "claude" : by);
    const before = await stateOf(bus, made.id);
    const code = await bus[by].outcome(name, { id: name.endsWith("_task") ? made.task.id : made.id, ...input });
    if (code === "ok") return succeeded.add(name);
    expect(["forbidden", "not_found", "conflict", "invalid", "unauthorized"]).toContain(code);
    expect((await stateOf(bus, made.id)).todo).toEqual(before.todo);
  }

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 40 }), async (steps) => {
      for (const name of [...revoked]) await toggle(name);
      const made = await bus.codex.call("create_todo", { title: "one", assignee: "claude", visibility: "workspace" });
      for (const each of steps) {
        await perform(each, made);
        expectAgreement(await stateOf(bus, made.id), revoked);
      }
      await bus.owner.call("delete_todo", { id: made.id, permanent: true });
      expectAgreement(await stateOf(bus, made.id), revoked);
    }),
    { seed: 8, numRuns: 12, endOnFailure: true },
  );
  expect(succeeded.size).toBe(6);
});
