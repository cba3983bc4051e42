import { z } from "zod";
import { requireRoom, roomsOf } from "#bus/conversations";
import {
  checkAssignee,
  codeOf,
  createTask,
  isOpenToRoom,
  presentTask,
  readyTasks,
  requireTask,
  saveTask,
  Task,
  type TaskRow,
  vetUpdate,
} from "#bus/tasks";
import { conflict, DAY, Id, isoTime, MINUTE, Name, SECOND } from "#kernel";
import { type Change, operation, type View } from "#runtime";
import { lapseOverdue, returnToRoom } from "./leases.ts";

const MAX_BLOCKERS = 50;
const DEFAULT_LEASE_SECONDS = (30 * MINUTE) / SECOND;
const MAX_LEASE_SECONDS = DAY / SECOND;

/** A code's bare number is accepted too. */
const TaskName = z.union([Id, z.int().transform(String)]);

export const createRoomTask = operation({
  name: "create_task",
  summary:
    "Add a task to a room, for one member or, without assignee, for whoever claims it. It needs no approval; for larger work use propose_plan.",
  http: "POST /tasks",
  who: "member",
  effect: "write",
  input: z.object({
    room: Name,
    title: z.string().trim().min(1).max(200).describe("Up to 200 characters"),
    text: z.string().max(4000).optional().describe("Details, up to 4000 characters"),
    assignee: Name.optional(),
    depends_on: z.array(TaskName).max(MAX_BLOCKERS).default([]).describe(`Up to ${MAX_BLOCKERS} task ids or codes`),
  }),
  output: z.object({ task: Task }),
  async run(change, { room, title, text, assignee = null, depends_on }) {
    await requireRoom(change, room);
    if (assignee !== null) await checkAssignee(change, assignee, room);
    const blockerIds = [];
    for (const name of depends_on) blockerIds.push((await requireTask(change, name)).id);
    return { task: await presentTask(change, await createTask(change, { room, title, text, assignee, blockerIds })) };
  },
});

/** Among those of nobody, and the caller's own that no paused plan holds back. */
async function oldestReady(view: View, room: string | undefined): Promise<TaskRow | undefined> {
  const { db, actor } = view;
  const rooms = room === undefined ? await roomsOf(db, actor.name) : [(await requireRoom(view, room)).room];
  if (rooms.length === 0) return undefined;
  const pausedPlans = db.selectFrom("plans").select("id").where("room", "in", rooms).where("status", "=", "paused");
  const own = readyTasks(db, rooms, actor.name).where((task) =>
    task("plan_id", "is", null).or("plan_id", "not in", pausedPlans),
  );
  const firsts = [];
  for (const ready of [readyTasks(db, rooms, null), own]) firsts.push(...(await ready.selectAll().limit(1).execute()));
  return firsts.sort((a, b) => a.number - b.number)[0];
}

async function claim(change: Change, task: TaskRow, lease_ms: number): Promise<TaskRow> {
  const me = change.actor.name;
  if (task.status === "done") throw conflict(`${codeOf(task)} is already done. Claim another task.`);
  if (task.assignee !== null && task.assignee !== me) {
    const lease = task.lease_ends_at === null ? "" : `, whose lease runs to ${isoTime(task.lease_ends_at)}`;
    throw conflict(`${codeOf(task)} is taken by ${task.assignee}${lease}. Claim another task.`);
  }
  const { patch } = await vetUpdate(change, task, { status: "working", assignee: me, lease_ms }, new Set([me]));
  return saveTask(change, task, { ...patch, status: "working" });
}

export const claimTask = operation({
  name: "claim_task",
  summary:
    "Take a task so that nobody else does: by id, or the oldest that is ready in a room. task is null if none is. Any call of yours renews the lease; if it lapses the task reopens. Finish with update_task, or give it back with status open.",
  http: "POST /claims",
  who: "member",
  effect: "write",
  argumentAliases: { task_id: "id" },
  input: z.object({
    id: TaskName.optional().describe("Task id or code"),
    room: Name.optional(),
    lease_seconds: z
      .int()
      .min(1)
      .max(MAX_LEASE_SECONDS)
      .default(DEFAULT_LEASE_SECONDS)
      .describe(`1-${MAX_LEASE_SECONDS}, default ${DEFAULT_LEASE_SECONDS}`),
  }),
  output: z.object({ task: Task.nullable(), remark: z.string().optional() }),
  prepare: lapseOverdue,
  async run(change, { id, room, lease_seconds }) {
    const task = id === undefined ? await oldestReady(change, room) : await requireTask(change, id);
    if (!task) return { task: null, remark: "No task is ready. Call wait_for_messages, then try again." };
    return { task: await presentTask(change, await claim(change, task, lease_seconds * SECOND)) };
  },
});

export const releaseTask = operation({
  name: "release_task",
  summary: "Take a task from its assignee, so that anyone in its room can claim it.",
  http: "POST /tasks/:id/release",
  who: "person",
  effect: "write",
  input: z.object({ id: Id }),
  output: z.object({ task: Task }),
  async run(change, { id }) {
    const task = await requireTask(change, id);
    if (task.status === "done") throw conflict(`${codeOf(task)} is already done.`);
    if (task.assignee === null) throw conflict(`${codeOf(task)} has no assignee.`);
    if (!isOpenToRoom(task)) {
      const why = task.plan_id === null ? "is in no room" : "is a step of a plan";
      throw conflict(`${codeOf(task)} ${why}, so nobody could claim it. Reassign it instead.`);
    }
    return { task: await presentTask(change, await returnToRoom(change, task)) };
  },
});
