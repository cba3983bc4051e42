import { newId } from "#kernel";
import { ADMINS, type Change, hook, memberTopic, roomTopic, serverState } from "#runtime";
import { codeOf } from "./schema.ts";
import { blockersOf, dependentsOf, type TaskRow } from "./store.ts";

export type TaskPatch = Partial<Pick<TaskRow, "status" | "assignee" | "result" | "result_by" | "link">>;

/** Why a member should look at a task. All but `updated` call for work, or for stopping it. */
export type AlertReason = "assigned" | "unassigned" | "reopened" | "unblocked" | "paused" | "resumed" | "updated";

/** Before a member's update. A reaction may refuse it by throwing, or take a field out of `patch` and say why. */
export const taskChanging = hook<{
  task: TaskRow;
  wanted: TaskPatch;
  /** The part of `wanted` that is not already so. */
  patch: TaskPatch;
  remarks: string[];
}>("task about to change");
/** After any change. A new task has no `before`. */
export const taskChanged = hook<{ before?: TaskRow; task: TaskRow }>("task changed");
export const taskAlerted = hook<{ task: TaskRow; member: string; reason: AlertReason }>(
  "task needs a member's attention",
);

const lastNumber = serverState<number>("last_task_number");

/** A plan's steps get their codes when they are proposed, before they are tasks. */
export async function nextTaskNumber({ db }: Change): Promise<number> {
  const number = ((await lastNumber.get(db)) ?? 100) + 1;
  await lastNumber.set(db, number);
  return number;
}

function taskEvent(task: TaskRow) {
  const audience = [memberTopic(task.creator), ADMINS];
  if (task.assignee) audience.push(memberTopic(task.assignee));
  if (task.room) audience.push(roomTopic(task.room));
  const data = { code: codeOf(task), status: task.status, assignee: task.assignee, room: task.room };
  return { subject: task.id, audience, data };
}

type NewTask = Pick<TaskRow, "title" | "assignee" | "room"> &
  Partial<Pick<TaskRow, "text" | "creator" | "thread_id" | "message_id" | "plan_id" | "number">> & {
    blockerIds?: readonly string[];
  };

export async function createTask(change: Change, { blockerIds = [], ...draft }: NewTask): Promise<TaskRow> {
  const { db, actor, now } = change;
  const defaults = { creator: actor.name, number: draft.number ?? (await nextTaskNumber(change)) };
  const task = await db
    .insertInto("tasks")
    .values({ ...defaults, ...draft, id: newId("tsk"), status: "open", created_at: now, updated_at: now })
    .returningAll()
    .executeTakeFirstOrThrow();
  for (const blocker_id of new Set(blockerIds)) {
    await db.insertInto("task_dependencies").values({ task_id: task.id, blocker_id }).execute();
  }

  const seq = await record(change, "task.created", task);
  await alert(change, task, task.assignee, "assigned", seq);
  await change.trigger(taskChanged, { task });
  return task;
}

/** Applies a change that has been allowed, and tells those whom it concerns. */
export async function saveTask(change: Change, before: TaskRow, patch: TaskPatch): Promise<TaskRow> {
  const { db, now } = change;
  const task = await db
    .updateTable("tasks")
    .set({ ...patch, updated_at: now })
    .where("id", "=", before.id)
    .returningAll()
    .executeTakeFirstOrThrow();
  const seq = await record(change, "task.updated", task);

  const isReopened = task.status !== before.status && (task.status === "open" || before.status === "done");
  const reason = task.assignee !== before.assignee ? "assigned" : isReopened ? "reopened" : "updated";
  await alert(change, task, task.assignee, reason, seq);
  if (task.creator !== task.assignee) await alert(change, task, task.creator, "updated", seq);

  if ((task.status === "done") !== (before.status === "done")) {
    for (const dependent of await dependentsOf(db, task)) {
      const isReady = (await blockersOf(db, [dependent])).length === 0;
      await alertTask(change, dependent, isReady ? "unblocked" : "updated");
    }
  }
  await change.trigger(taskChanged, { before, task });
  return task;
}

/** Tells a task's assignee that something around it changed, though the task itself did not. */
export async function alertTask(change: Change, task: TaskRow, reason: AlertReason): Promise<void> {
  const seq = change.emit(`task.${reason}`, taskEvent(task));
  await alert(change, task, task.assignee, reason, seq);
}

async function record({ db, actor, now, emit }: Change, type: string, task: TaskRow) {
  const seq = emit(type, taskEvent(task));
  const { id: task_id, status, assignee } = task;
  await db
    .insertInto("task_history")
    .values({ seq, task_id, actor: actor.name, status, assignee, created_at: now })
    .execute();
  return seq;
}

async function alert(change: Change, task: TaskRow, member: string | null, reason: AlertReason, seq: number) {
  if (member === null || member === change.actor.name) return;
  await change.db
    .insertInto("task_alerts")
    .values({ member, task_id: task.id, seq })
    .onConflict((row) => row.columns(["member", "task_id"]).doUpdateSet({ seq }))
    .execute();
  await change.trigger(taskAlerted, { task, member, reason });
}
