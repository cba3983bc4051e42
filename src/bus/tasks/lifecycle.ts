import { isInviteOnly, isShutOut, sendDirect } from "#bus/conversations";
import { findMember } from "#bus/members";
import { newId } from "#kernel";
import { ADMINS, type Change, hook, memberTopic, roomTopic, serverState } from "#runtime";
import type { Db } from "#storage";
import { mailOutcome } from "./outcome-note.ts";
import { codeOf } from "./schema.ts";
import { type AlertReason, blockersOf, dependentsOf, type TaskRow } from "./store.ts";

export type TaskPatch = Partial<
  Pick<TaskRow, "title" | "text" | "status" | "assignee" | "creator" | "result" | "result_by" | "link" | "lease_ms">
>;

/** Before a member's update. A reaction may refuse it by throwing, or take a field out of `patch` and say why. */
export const taskChanging = hook<{
  task: TaskRow;
  wanted: TaskPatch;
  /** The part of `wanted` that is not already so. */
  patch: TaskPatch;
  remarks: string[];
  /** The agents that may update it. A reaction may add one. */
  entitled: Set<string | null>;
}>("task about to change");
/** After any change. A new task has no `before`. */
export const taskChanged = hook<{ before?: TaskRow; task: TaskRow }>("task changed");
export const taskAlerted = hook<{ task: TaskRow; member: string; reason: AlertReason; seq: number }>(
  "task needs a member's attention",
);

const lastNumber = serverState<number>("last_task_number");

/** A plan's steps get their codes when they are proposed, before they are tasks. */
export async function nextTaskNumber({ db }: Change): Promise<number> {
  const number = ((await lastNumber.get(db)) ?? 100) + 1;
  await lastNumber.set(db, number);
  return number;
}

/** The topics of those who may see it. */
export async function taskAudience(db: Db, task: TaskRow): Promise<string[]> {
  if (task.room && (await isInviteOnly(db, task.room))) return [roomTopic(task.room), ADMINS];
  const audience = [memberTopic(task.creator), ADMINS];
  if (task.assignee) audience.push(memberTopic(task.assignee));
  if (task.room) audience.push(roomTopic(task.room));
  return audience;
}

async function taskEvent(db: Db, task: TaskRow) {
  const data = { code: codeOf(task), status: task.status, assignee: task.assignee, room: task.room };
  return { subject: task.id, audience: await taskAudience(db, task), data };
}

type NewTask = Pick<TaskRow, "title" | "assignee" | "room"> &
  Partial<
    Pick<
      TaskRow,
      "text" | "status" | "creator" | "thread_id" | "message_id" | "plan_id" | "todo_id" | "number" | "has_others_text"
    >
  > & {
    blockerIds?: readonly string[];
  };

export async function createTask(change: Change, { blockerIds = [], ...draft }: NewTask): Promise<TaskRow> {
  const { db, actor, now } = change;
  const number = draft.number ?? (await nextTaskNumber(change));
  const task = await db
    .insertInto("tasks")
    .values({
      creator: actor.name,
      status: "open",
      ...draft,
      number,
      id: newId("tsk"),
      created_at: now,
      updated_at: now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  for (const blocker_id of new Set(blockerIds)) {
    await db.insertInto("task_dependencies").values({ task_id: task.id, blocker_id }).execute();
  }

  const seq = await record(change, "task.created", task, "assigned");
  await alert(change, task, task.assignee, "assigned", seq);
  await change.trigger(taskChanged, { task });
  return task;
}

/** Applies a change that has been allowed, and tells those whom it concerns. */
export async function saveTask(change: Change, before: TaskRow, allowed: TaskPatch): Promise<TaskRow> {
  const { db, now } = change;
  const patch = (await reopensForOutsider(db, before, allowed)) ? { ...allowed, assignee: null } : allowed;
  const former = patch.assignee === undefined || patch.assignee === before.assignee ? null : before.assignee;
  const task = await db
    .updateTable("tasks")
    .set({ ...patch, ...(former && { former_assignees: withFormer(before, former) }), updated_at: now })
    .where("id", "=", before.id)
    .returningAll()
    .executeTakeFirstOrThrow();

  const isReopened = task.status !== before.status && (task.status === "open" || before.status === "done");
  const reason = task.assignee !== before.assignee ? "assigned" : isReopened ? "reopened" : "updated";
  const seq = await record(change, "task.updated", task, reason);
  await alert(change, task, task.assignee, reason, seq);
  if (former) await dismiss(change, task, former, seq);
  if (before.creator !== task.creator && before.creator !== task.assignee)
    await dropAlert(change, task, before.creator);
  if (task.creator !== task.assignee && task.creator !== former)
    await alert(change, task, task.creator, "updated", seq);

  if ((task.status === "done") !== (before.status === "done")) {
    for (const dependent of await dependentsOf(db, task)) {
      const isReady = (await blockersOf(db, [dependent])).length === 0;
      await alertTask(change, dependent, isReady ? "unblocked" : "updated");
    }
  }
  await mailOutcome(change, before, task);
  await change.trigger(taskChanged, { before, task });
  return task;
}

/** Whoever finished it may since have left its invite-only room, and then does not get it back. */
const reopensForOutsider = async (db: Db, { status, assignee, room }: TaskRow, patch: TaskPatch) =>
  status === "done" &&
  (patch.status ?? status) !== "done" &&
  patch.assignee === undefined &&
  assignee !== null &&
  isShutOut(db, assignee, room);

function withFormer({ former_assignees }: TaskRow, name: string): string {
  const others = former_assignees?.split(",").filter((earlier) => earlier !== name) ?? [];
  return [...others, name].join();
}

const dropAlert = ({ db }: Change, task: TaskRow, member: string) =>
  db.deleteFrom("task_alerts").where("member", "=", member).where("task_id", "=", task.id).execute();

/** Tells a member that a task is no longer theirs. If they can no longer see it, an old alert must not show it either. */
async function dismiss(change: Change, task: TaskRow, member: string, seq: number) {
  const stillSees = task.room === null ? member === task.creator : !(await isShutOut(change.db, member, task.room));
  if (stillSees) return alert(change, task, member, "unassigned", seq);
  await dropAlert(change, task, member);
  const to = member === change.actor.name ? undefined : await findMember(change.db, member);
  const text = `${codeOf(task)} is no longer yours. Stop work on it.`;
  if (to?.revoked_at === null) await sendDirect(change, { to, kind: "note", text, subject: codeOf(task) });
}

/** Tells a task's assignee that something around it changed, though the task itself did not. */
export async function alertTask(change: Change, task: TaskRow, reason: AlertReason): Promise<void> {
  const seq = change.emit(`task.${reason}`, await taskEvent(change.db, task));
  await alert(change, task, task.assignee, reason, seq);
}

async function record({ db, actor, now, emit }: Change, type: string, task: TaskRow, alert: AlertReason) {
  const seq = emit(type, await taskEvent(db, task));
  const { id: task_id, status, assignee } = task;
  await db
    .insertInto("task_history")
    .values({ seq, task_id, actor: actor.name, status, assignee, alert, created_at: now })
    .execute();
  return seq;
}

async function alert(change: Change, task: TaskRow, member: string | null, reason: AlertReason, seq: number) {
  if (member === null || member === change.actor.name || (await isShutOut(change.db, member, task.room))) return;
  const wake = reason === "updated" || reason === "unassigned" ? {} : { wake_seq: seq, wake_reason: reason };
  await change.db
    .insertInto("task_alerts")
    .values({ member, task_id: task.id, seq, ...wake })
    .onConflict((row) => row.columns(["member", "task_id"]).doUpdateSet({ seq, ...wake }))
    .execute();
  await change.trigger(taskAlerted, { task, member, reason, seq });
}
