import { type DirectDraft, findConversation, findRoom, isRoomPaused, postToRoom, sendDirect } from "#bus/conversations";
import { findMember, type MemberRow } from "#bus/members";
import { preview } from "#kernel";
import { type Change, hook } from "#runtime";
import { codeOf } from "./schema.ts";
import type { TaskRow } from "./store.ts";

/** Before a status note is mailed. A reaction may hold it back, and the update stands without it. */
export const noteMailing = hook<{ to: MemberRow; isHeldBack: boolean }>("status note about to be mailed");

/** Says where a task came from what became of it. Returns false if that conversation cannot take a note now. */
export function postStatusNote(change: Change, before: TaskRow, task: TaskRow): Promise<boolean> {
  const handover = task.assignee === before.assignee ? "" : `, now with ${task.assignee ?? "nobody"}`;
  // Without its @, a name in the result cannot be taken for a new request.
  const result =
    task.result && task.result !== before.result ? `: ${preview(task.result, 300).replace(/(?<!\w)@/g, "")}` : "";
  const text = `${codeOf(task)} is ${task.status}${handover}${result || "."}`;
  return task.room === null ? noteInThread(change, task, text) : noteInRoom(change, task, task.room, text);
}

async function noteInRoom(change: Change, task: TaskRow, name: string, text: string) {
  const room = await findRoom(change.db, name);
  if (!room || (isRoomPaused(change, room) && !change.actor.isPerson)) return false;
  await postToRoom(change, name, {
    text,
    about: task.id,
    countsTowardsPause: !(await isPlannedProgress(change, task)),
  });
  return true;
}

/** A person approved each step, so starting and finishing it once is no loop, and a long plan pauses no room. */
async function isPlannedProgress({ db }: Change, { id, plan_id, status }: TaskRow) {
  if (plan_id === null || (status !== "working" && status !== "done")) return false;
  const times = await db
    .selectFrom("task_history")
    .select("seq")
    .where("task_id", "=", id)
    .where("status", "=", status)
    .limit(2)
    .execute();
  return times.length === 1;
}

async function noteInThread(change: Change, task: TaskRow, text: string) {
  const { db, actor } = change;
  const parties = [task.creator, task.assignee];
  const other = actor.name === task.creator ? task.assignee : task.creator;
  const to = other === null || other === actor.name ? undefined : await findMember(db, other);
  if (to?.revoked_at !== null) return false;

  // Someone who was only mentioned in a thread is not in it, so they and the creator get a thread of their own.
  const known = task.thread_id === null ? undefined : await findConversation(db, task.thread_id);
  const isShared = known && [actor.name, to.name].every((name) => name === known.created_by || name === known.peer);
  const thread = isShared ? known : undefined;
  const note = await mailNote(change, task, { to, text, thread });
  if (!note) return false;
  if (!thread && parties.includes(actor.name)) {
    await db.updateTable("tasks").set({ thread_id: note.thread_id }).where("id", "=", task.id).execute();
  }
  return true;
}

/** Gives nothing if the note was held back. */
export async function mailNote(change: Change, task: TaskRow, draft: Pick<DirectDraft, "to" | "text" | "thread">) {
  const mailing = { to: draft.to, isHeldBack: false };
  await change.trigger(noteMailing, mailing);
  if (mailing.isHeldBack) return undefined;
  return sendDirect(change, { ...draft, kind: "note", subject: codeOf(task), about: task.id });
}
