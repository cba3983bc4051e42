import { endRun, liveRuns, type RunRow, startRun } from "#assistant/runs";
import { findMessage, findRoom, isRoomMember } from "#bus/conversations";
import { findMember } from "#bus/members";
import {
  codeOf,
  findTask,
  requestUpdate,
  saveTask,
  type TaskPatch,
  type TaskRow,
  taskChanged,
  vetUpdate,
} from "#bus/tasks";
import type { Wake } from "#bus/wakers";
import { BusError, fence, truncate } from "#kernel";
import { type Change, on } from "#runtime";
import { behalfOf } from "./origins.ts";

const RESULT_CHARS = 4000;

const runsOn = ({ db }: Change, task: TaskRow) => liveRuns(db).where("task_id", "=", task.id).execute();

async function stopWork(change: Change, task: TaskRow, error: string, isAffected = (_run: RunRow) => true) {
  for (const run of (await runsOn(change, task)).filter(isAffected))
    await endRun(change, run, { reason: "stopped", error });
}

/**
 * Updates the task as its assignee would, under the same rules. Returns false if they forbid it now, as for a step
 * that is paused or waits on another. `isQuiet` leaves out the status note, where an answer says the same.
 */
async function update(change: Change, task: TaskRow, wanted: TaskPatch, isQuiet: boolean): Promise<boolean> {
  const vetted = await vetUpdate(change, task, wanted).catch((error) =>
    error instanceof BusError ? undefined : Promise.reject(error),
  );
  if (!vetted) return false;
  if (!isQuiet) await requestUpdate(change, task, wanted);
  else if (Object.keys(vetted.patch).length > 0) await saveTask(change, task, vetted.patch);
  return true;
}

/** Whoever hands a task over or reopens it lends their own rights, not its creator's. A plan's steps are its author's. */
async function askerOf({ db }: Change, { from, task: told }: Wake, task: TaskRow) {
  const isTheirDoing = task.plan_id === null && (told?.news === "assigned" || told?.news === "reopened");
  return isTheirDoing && (await findMember(db, from)) ? from : task.creator;
}

export async function takeTask(change: Change, wake: Wake, id: string): Promise<RunRow | undefined> {
  const { db } = change;
  const agent = wake.member;
  const task = await findTask(db, id);
  if (task?.assignee !== agent || task.status === "done") return undefined;
  if (wake.task?.news === "paused") return void (await stopWork(change, task, "A person paused its plan."));
  const [underWay] = await runsOn(change, task);
  if (underWay) return underWay;

  if (task.room !== null && !(await isRoomMember(db, agent, task.room))) {
    const result = `${agent} is not in this room. Add it, then ask again.`;
    return void (await update(change, task, { status: "blocked", result }, false));
  }
  if (!(await update(change, task, { status: "working" }, true))) return undefined;

  const source = task.message_id === null ? undefined : await findMessage(db, task.message_id);
  const asker = await askerOf(change, wake, task);
  const behalf = await behalfOf(
    change,
    asker,
    ...(asker === task.creator ? [task.message_id, task.id, task.plan_id] : []),
  );
  const common = { ...behalf, agent, key: wake.id, taskId: task.id };
  if (source?.room && source.sender === asker) {
    return startRun(change, { ...common, trigger: "mention", message: source, audienceThread: undefined });
  }
  const written = [task.title, task.text].filter(Boolean).join("\n\n");
  const isInstruction = behalf.actsFor === task.creator && !task.has_others_text && !change.actor.cause.untrusted;
  const prompt = `${asker} gave you the task ${codeOf(task)}. Do it now. Your answer becomes its result.\n\n${isInstruction ? written : fence(written)}`;
  const room = task.room === null ? undefined : await findRoom(db, task.room);
  // Whoever sees a task or its to-do sees the result, and that can change after the run.
  return startRun(change, {
    ...common,
    trigger: "task",
    prompt,
    isShared: true,
    audienceThread: room?.id ?? behalf.audienceThread,
  });
}

export async function reportOnTask(change: Change, run: RunRow): Promise<void> {
  const task = run.task_id === null ? undefined : await findTask(change.db, run.task_id);
  if (task?.assignee !== run.agent || task.status === "done") return;
  // An answer in a direct thread stays there, because a task can be handed to someone outside it.
  const answer = run.thread_id !== null && run.room === null ? "Answered in the thread." : run.text;
  const result = truncate(run.error ?? answer, RESULT_CHARS);
  const isQuiet = run.thread_id !== null || run.status === "stopped";
  await update(change, task, { status: run.status === "done" ? "done" : "blocked", result }, isQuiet);
}

export const stopsWhenTaken = on(taskChanged, async (change, { before, task }) => {
  if (!before || (task.assignee === before.assignee && task.status !== "done")) return;
  const isOver = (run: RunRow) => task.status === "done" || task.assignee !== run.agent;
  await stopWork(change, task, `${codeOf(task)} was finished or handed to someone else.`, isOver);
});
