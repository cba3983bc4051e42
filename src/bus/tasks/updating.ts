import { isRoomMember } from "#bus/conversations";
import { requireMember } from "#bus/members";
import { conflict, forbidden, invalid } from "#kernel";
import type { Change, View } from "#runtime";
import { saveTask, type TaskPatch, taskChanging } from "./lifecycle.ts";
import { codeOf } from "./schema.ts";
import { postStatusNote } from "./status-note.ts";
import { blockersOf, type TaskRow } from "./store.ts";

/** A member's update, with every rule that governs one. */
export async function requestUpdate(change: Change, before: TaskRow, wanted: TaskPatch) {
  const { patch, remark } = await vetUpdate(change, before, wanted);
  if (Object.keys(patch).length === 0) return { task: before, note_posted: false, remark };

  const task = await saveTask(change, before, patch);
  return { task, note_posted: await postStatusNote(change, before, task), remark };
}

/** What an update comes to under those rules, or its refusal. `entitled` are the agents that may make it. */
export async function vetUpdate(
  change: Change,
  task: TaskRow,
  wanted: TaskPatch,
  entitled = new Set([task.assignee, task.creator]),
) {
  const { actor } = change;
  const patch = changesTo(task, wanted, actor.name);
  const remarks: string[] = [];
  await change.trigger(taskChanging, { task, wanted, patch, remarks, entitled });
  if (!actor.isPerson && !entitled.has(actor.name)) {
    throw forbidden(
      task.assignee === null
        ? `${codeOf(task)} has no assignee. Take it with claim_task before you update it.`
        : `Only its assignee (${task.assignee}) or its creator (${task.creator}) can update ${codeOf(task)}.`,
    );
  }
  await checkUpdate(change, task, patch);
  return { patch, remark: remarks.join(" ") || undefined };
}

export async function checkAssignee({ db }: View, name: string, room: string | null): Promise<void> {
  await requireMember(db, name);
  if (room !== null && !(await isRoomMember(db, name, room))) {
    throw invalid(`${name} is not in the room ${room}. Add them with add_member first.`);
  }
}

/** Leaves out what is already so. */
function changesTo(task: TaskRow, wanted: TaskPatch, author: string): TaskPatch {
  const patch: TaskPatch = Object.fromEntries(
    Object.entries(wanted).filter(([field, value]) => value !== task[field as keyof TaskPatch]),
  );
  if (patch.result !== undefined || patch.link !== undefined) patch.result_by = author;
  return patch;
}

async function checkUpdate(change: Change, task: TaskRow, patch: TaskPatch) {
  if (patch.assignee) {
    await checkAssignee(change, patch.assignee, task.room);
    // Nobody has started on it under its new assignee, whose inbox would not show it while it is blocked.
    if (task.status === "working" || task.status === "blocked") patch.status ??= "open";
  }
  if (patch.status === "working" || patch.status === "done") {
    const blockers = (await blockersOf(change.db, [task])).map(codeOf);
    if (blockers.length > 0) {
      throw conflict(
        `${codeOf(task)} is waiting on ${blockers.join(", ")}. wait_for_messages returns when that is done.`,
      );
    }
  }
}
