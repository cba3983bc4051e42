import { expect, test } from "vitest";
import { startBus, texts } from "#test";

const toolsets = ["bus", "workspace"];

/** codex has given claude a to-do. muse has nothing to do with it. */
async function assigned(fields = {}, settings = {}) {
  const bus = await startBus({ agents: ["codex", "claude", "muse"], toolsets, settings });
  const made = await bus.codex.call("create_todo", { title: "Renew", notes: "by card", assignee: "claude", ...fields });
  return {
    ...bus,
    id: made.id,
    code: made.task.code,
    todo: () => bus.owner.call("get_todo", { id: made.id }),
    task: async () => (await bus.owner.call("get_task", { id: made.task.code })).task,
  };
}

test("assigning a to-do wakes the agent with a task, which shows its text but opens no private to-do", async () => {
  const { owner, claude, wokenBy } = await startBus({ toolsets });
  const { id } = await owner.call("create_todo", { title: "Renew", notes: "by card" });
  const { tasks } = await wokenBy(claude, () => owner.call("update_todo", { id, assignee: "claude" }));
  expect(tasks).toMatchObject([{ title: "Renew", text: "by card", status: "open", creator: "owner", todo_id: id }]);
  expect(await owner.call("get_todo", { id })).toMatchObject({ status: "next", version: 2 });
  expect(await claude.outcome("get_todo", { id })).toBe("not_found");
});

test("the to-do follows its task, and shows the result as another's text", async () => {
  const { codex, claude, muse, id, code, todo } = await assigned();
  await claude.call("update_task", { id: code, status: "working" });
  expect(await todo()).toMatchObject({ status: "doing" });
  await claude.call("update_task", { id: code, assignee: "muse" });
  expect(await todo()).toMatchObject({ status: "next", assignee: "muse" });
  await muse.call("update_task", { id: code, status: "done", result: "renewed" });
  expect(await codex.call("get_todo", { id })).toMatchObject({
    done: true,
    task: { result: "renewed" },
    untrusted: true,
  });
});

test("the task follows its to-do, and its assignee hears of it", async () => {
  const { codex, claude, id, code, task } = await assigned();
  await codex.call("update_todo", { id, title: "Renew both", clear: ["notes"], due_date: "2030-01-01" });
  expect(await task()).toMatchObject({ title: "Renew both", status: "open" });
  expect(await task()).not.toHaveProperty("text");
  await codex.call("complete_todo", { id });
  expect(await task()).toMatchObject({ status: "done", assignee: "claude" });
  expect(texts(await claude.call("read_inbox"))).toEqual([`${code} is done.`]);
});

test("the trash withdraws the task, and restoring gives the same one back with what was reported", async () => {
  const { codex, claude, id, code, todo, task } = await assigned();
  await claude.call("update_task", { id: code, status: "working", result: "half way" });
  await codex.call("archive_items", { ids: [id] });
  expect(await task()).toMatchObject({ status: "done", assignee: null, result: expect.stringMatching(/^Withdrawn/) });
  expect(texts(await claude.call("read_inbox"))).toEqual([`${code} is no longer yours. Stop work on it.`]);
  expect(await codex.outcome("update_task", { id: code, assignee: "muse" })).toBe("conflict");

  await codex.call("restore_todo", { id });
  expect(await task()).toMatchObject({ status: "open", assignee: "claude", result: "half way" });
  expect(await todo()).toMatchObject({ status: "next", task: { code } });
});

test("a lapsed lease puts the to-do back in next", async () => {
  const { claude, code, todo, advance } = await assigned();
  await claude.call("claim_task", { id: code, lease_seconds: 600 });
  expect(await todo()).toMatchObject({ status: "doing" });
  await advance(700_000);
  expect(await todo()).toMatchObject({ status: "next", assignee: "claude" });
});

test("a revoked agent loses its unfinished to-dos, and a finished one when that is reopened", async () => {
  const { codex, claude, admin, code, todo } = await assigned();
  const finished = await codex.call("create_todo", { title: "Pay", assignee: "claude" });
  await claude.call("update_task", { id: finished.task.id, status: "done" });
  await claude.call("claim_task", { id: code });
  await admin("revoke_agent", { name: "claude" });

  expect(await todo()).toMatchObject({ status: "next", assignee: null, task: null });
  expect(await codex.call("get_todo", { id: finished.id })).toMatchObject({ done: true, assignee: "claude" });
  expect(await codex.call("update_todo", { id: finished.id, done: false })).toMatchObject({ assignee: null });
});

test("a shared to-do does not let a third agent finish, reword or take away the task", async () => {
  const { muse, owner, id } = await assigned({ visibility: "workspace" });
  for (const change of [{ done: true }, { notes: "do this instead" }, { assignee: "muse" }, { clear: ["assignee"] }]) {
    expect(await muse.outcome("update_todo", { id, ...change })).toBe("forbidden");
  }
  expect(await muse.outcome("update_todo", { id, due_date: "2030-01-01" })).toBe("ok");
  expect(await owner.outcome("update_todo", { id, done: true })).toBe("ok");
});

test("whoever assigned a shared to-do cannot read it through the task once it is private", async () => {
  const { codex, claude, muse } = await startBus({ agents: ["codex", "claude", "muse"], toolsets });
  const { id } = await codex.call("create_todo", { title: "Renew", visibility: "workspace" });
  const { task } = await muse.call("update_todo", { id, assignee: "claude" });
  await codex.call("update_todo", { id, visibility: "private", title: "secret", status: "blocked" });
  expect(await muse.outcome("get_task", { id: task.id })).toBe("not_found");
  expect((await muse.call("wait_for_messages", { since: 0, timeout_seconds: 0 })).tasks).toEqual([]);
  expect((await claude.call("list_my_tasks")).tasks).toMatchObject([{ title: "secret", creator: "codex" }]);
});

test("the pair cap refuses an assignment, a reopening or a restore, and nothing of it is stored", async () => {
  const { codex, claude, id, code, todo } = await assigned({}, { PAIR_CAP: 3, RATE_LIMIT_MAX: 1000 });
  await claude.call("update_task", { id: code, status: "done" });
  const trashed = await codex.call("create_todo", { title: "Pay", assignee: "claude" });
  await codex.call("delete_todo", { id: trashed.id });

  expect(await codex.outcome("create_todo", { title: "One more", assignee: "claude" })).toBe("rate_limited");
  expect(await codex.outcome("update_todo", { id, done: false })).toBe("rate_limited");
  expect(await codex.outcome("restore_todo", { id: trashed.id })).toBe("rate_limited");
  expect((await codex.call("list_todos")).count).toBe(1);
  expect(await todo()).toMatchObject({ done: true });
});

test("assigning needs the bus toolset, an agent that is not paused, a member and work to do", async () => {
  const { codex, owner, register } = await startBus({ toolsets });
  const clerk = await register("clerk", { toolsets: ["workspace"] });
  const wanted = { title: "Renew", assignee: "claude" };
  expect(await clerk.outcome("create_todo", wanted)).toBe("forbidden");
  expect(await codex.outcome("create_todo", { ...wanted, assignee: "cluade" })).toBe("not_found");
  expect(await codex.outcome("create_todo", { ...wanted, done: true })).toBe("conflict");
  await owner.call("pause_agent", { name: "codex" });
  expect(await codex.outcome("create_todo", wanted)).toBe("paused");
  expect((await owner.call("list_todos")).count).toBe(0);
});

test("a person's to-do waits in Needs you under its present title, and is ticked from there", async () => {
  const { codex, owner, id, todo } = await assigned({ assignee: "owner" });
  await codex.call("update_todo", { id, title: "Renew both" });
  const { reviews } = await (await owner.send("GET", "/chat/api/needs-you")).json();
  expect(reviews).toMatchObject([{ kind: "task", title: "Renew both" }]);
  await owner.call("decide_review", { id: reviews[0].id, version: reviews[0].version, decision: "done" });
  expect(await todo()).toMatchObject({ done: true });
});
