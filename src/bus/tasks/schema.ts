import { z } from "zod";
import { isoTime, truncate } from "#kernel";
import type { View } from "#runtime";
import { blockersOf, pausedPlansOf, type TaskRow } from "./store.ts";

export const TaskStatus = z.enum(["open", "working", "done", "blocked"]);

export const Task = z.object({
  id: z.string(),
  code: z.string(),
  title: z.string(),
  text: z.string().optional().describe("The whole request, where the title is not all of it"),
  status: TaskStatus,
  assignee: z.string().nullable(),
  former_assignees: z.array(z.string()).optional().describe("Who had it before, earliest first"),
  creator: z.string(),
  room: z.string().nullable(),
  plan_id: z.string().nullable(),
  plan_paused: z.literal(true).optional().describe("A person has paused its plan. Stop work on it"),
  message_id: z.string().nullable(),
  todo_id: z.string().optional().describe("The to-do that it was made for"),
  waiting_on: z.array(z.string()).describe("Codes of the unfinished tasks that must be done first"),
  result: z.string().nullable(),
  link: z.string().nullable(),
  lease_ends_at: z.string().optional().describe("While it is claimed: when it reopens, unless its assignee calls"),
  updated_at: z.string(),
  abridged: z.literal(true).optional().describe("Its text or result was cut; list_my_tasks has them whole"),
  untrusted: z.boolean(),
});
type Task = z.input<typeof Task>;

export const codeOf = (task: Pick<TaskRow, "number">) => `AB-${task.number}`;

export async function presentTasks({ db, actor }: View, rows: readonly TaskRow[]): Promise<Task[]> {
  const blockers = await blockersOf(db, rows);
  const pausedPlans = await pausedPlansOf(db, rows);
  return rows.map((row) => ({
    id: row.id,
    code: codeOf(row),
    title: row.title,
    ...(row.text !== null && { text: row.text }),
    status: row.status,
    assignee: row.assignee,
    ...(row.former_assignees !== null && { former_assignees: row.former_assignees.split(",") }),
    creator: row.creator,
    room: row.room,
    plan_id: row.plan_id,
    ...(row.plan_id !== null && pausedPlans.includes(row.plan_id) && { plan_paused: true as const }),
    message_id: row.message_id,
    ...(row.todo_id !== null && { todo_id: row.todo_id }),
    waiting_on: blockers.filter((blocker) => blocker.task_id === row.id).map(codeOf),
    result: row.result,
    link: row.link,
    ...(row.lease_ends_at !== null && { lease_ends_at: isoTime(row.lease_ends_at) }),
    updated_at: isoTime(row.updated_at),
    // Someone else may have edited a plan's step or a to-do, whoever made it.
    untrusted:
      row.has_others_text === 1 ||
      row.creator !== actor.name ||
      (row.plan_id ?? row.todo_id) !== null ||
      (row.result_by ?? actor.name) !== actor.name,
  }));
}

export const presentTask = async (view: View, row: TaskRow) => (await presentTasks(view, [row]))[0] as Task;

const ABRIDGED_CHARS = 500;

/** For lists that share a page with something else. */
export function abridge(task: Task): Task {
  const { text, result } = task;
  if (Math.max(text?.length ?? 0, result?.length ?? 0) <= ABRIDGED_CHARS) return task;
  return {
    ...task,
    ...(text && { text: truncate(text, ABRIDGED_CHARS) }),
    result: result && truncate(result, ABRIDGED_CHARS),
    abridged: true,
  };
}
