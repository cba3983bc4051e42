import { findRoom, isRoomPaused, isShutOut } from "#bus/conversations";
import { findMember } from "#bus/members";
import { type Actor, preview } from "#kernel";
import type { Change } from "#runtime";
import type { Db } from "#storage";
import { codeOf } from "./schema.ts";
import { mailNote } from "./status-note.ts";
import type { TaskRow } from "./store.ts";

/**
 * Mails a room task's creator that it is done or blocked, because a post wakes nobody. As mail, it wakes them only
 * until they have read it, and counts towards the pair cap. A paused room sends none, or the pause would stop no loop.
 */
export async function mailOutcome(change: Change, before: TaskRow, task: TaskRow): Promise<void> {
  const { db, actor } = change;
  const { status, room: name, creator } = task;
  const hasEnded = status !== before.status && (status === "done" || status === "blocked");
  if (!hasEnded || name === null || creator === actor.name) return;
  if (status === "done" && (await hasStepsLeft(db, task))) return;

  const to = await findMember(db, creator);
  // A hosted agent's run has ended by now. A person follows agents' work in the room, and is mailed only by a person.
  if (to?.revoked_at !== null || to.type === "hosted" || (to.type === "person" && !actor.isPerson)) return;
  const room = await findRoom(db, name);
  if (!room || (isRoomPaused(change, room) && !actor.isPerson) || (await isShutOut(db, creator, name))) return;

  await mailNote(change, task, { to, text: outcomeText(actor, before, task) });
}

/** Mail in a person's name carries their authority, so it quotes nothing that an agent or an outsider put there. */
function outcomeText({ isHuman }: Actor, before: TaskRow, task: TaskRow): string {
  const title = isHuman && task.has_others_text ? "" : `: ${preview(task.title, 120)}`;
  const details = (["result", "link"] as const).map(
    (field) => (!isHuman || task[field] !== before[field]) && task[field],
  );
  return [`${codeOf(task)} in #${task.room} is ${task.status}${title}`, ...details].filter(Boolean).join("\n\n");
}

/** A plan goes on by itself, so its author hears only of the last step. */
async function hasStepsLeft(db: Db, { plan_id }: TaskRow): Promise<boolean> {
  if (plan_id === null) return false;
  const unfinished = db.selectFrom("tasks").select("id").where("plan_id", "=", plan_id).where("status", "!=", "done");
  return (await unfinished.limit(1).execute()).length > 0;
}
