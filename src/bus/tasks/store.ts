import { sql } from "kysely";
import { roomsOf } from "#bus/conversations";
import { notFound, preview } from "#kernel";
import type { TaskNews } from "#kernel/envelope";
import type { View } from "#runtime";
import { type Db, type Flag, prepared } from "#storage";

export interface TaskRow {
  id: string;
  number: number;
  title: string;
  text: string | null;
  status: "open" | "working" | "done" | "blocked";
  assignee: string | null;
  /** Who had it before, earliest first, separated by commas. */
  former_assignees: string | null;
  creator: string;
  room: string | null;
  /** For a task outside any room: the direct thread that its status notes go to. */
  thread_id: string | null;
  /** The message that made it. */
  message_id: string | null;
  plan_id: string | null;
  /** The to-do that it was made for, and is kept in step with. */
  todo_id: string | null;
  /** An automation wrote it in its creator's name, and may have quoted anyone. */
  has_others_text: Flag | null;
  result: string | null;
  /** Who last wrote `result` or `link`. */
  result_by: string | null;
  link: string | null;
  /** Set while it is claimed: how long its assignee may stay silent. */
  lease_ms: number | null;
  /** Set while it is claimed and `working`. */
  lease_ends_at: number | null;
  created_at: number;
  updated_at: number;
}

/** Why a member should look at a task. All but `updated` call for work, or for stopping it. */
export type AlertReason = "assigned" | "unassigned" | "reopened" | "unblocked" | "paused" | "resumed" | "updated";

declare module "#storage" {
  interface Tables {
    tasks: TaskRow;
    task_dependencies: { task_id: string; blocker_id: string };
    task_history: Pick<TaskRow, "status" | "assignee" | "created_at"> & {
      seq: number;
      task_id: string;
      actor: string;
      /** What the change meant for the assignee. */
      alert: AlertReason;
    };
    /** The last time that someone else did something to a task which this member should hear of. */
    task_alerts: {
      member: string;
      task_id: string;
      seq: number;
      /** The latest alert that called for work, or for stopping it. A mere update after it does not hide it. */
      wake_seq: number | null;
      wake_reason: TaskNews | null;
    };
  }
}

/** A task is open to its assignee, its creator, its room and administrators; in an invite-only room, to the last two. */
export async function visibleTasks({ db, actor }: View) {
  const all = db.selectFrom("tasks").selectAll("tasks");
  const rooms = actor.isAdmin ? [] : await roomsOf(db, actor.name);
  const inviteOnly = db.selectFrom("conversations").select("room").where("invite_only", "=", 1);
  const query = all.$if(!actor.isAdmin, (tasks) =>
    tasks.where((task) =>
      task.or([
        task.and([
          task.or([task("assignee", "=", actor.name), task("creator", "=", actor.name)]),
          task.or([task("room", "is", null), task("room", "not in", inviteOnly)]),
        ]),
        ...(rooms.length > 0 ? [task("room", "in", rooms)] : []),
      ]),
    ),
  );
  return { query };
}

/** By id, or by a code such as `AB-101`. */
export async function requireTask(view: View, idOrCode: string): Promise<TaskRow> {
  const number = /^#?(?:ab-?)?(\d{1,9})$/i.exec(idOrCode)?.[1];
  const { query } = await visibleTasks(view);
  const task = await (number
    ? query.where("number", "=", Number(number))
    : query.where("id", "=", idOrCode)
  ).executeTakeFirst();
  if (!task) throw notFound(`You have no task ${preview(idOrCode, 40)}. list_my_tasks gives ids and codes.`);
  return task;
}

export const findTask = (db: Db, id: string) =>
  db.selectFrom("tasks").selectAll().where("id", "=", id).executeTakeFirst();

/** The unfinished tasks that these wait on. */
export async function blockersOf(db: Db, tasks: readonly Pick<TaskRow, "id">[]) {
  if (tasks.length === 0) return [];
  return db
    .selectFrom("task_dependencies")
    .innerJoin("tasks", "tasks.id", "blocker_id")
    .select(["task_id", "number"])
    .where(
      "task_id",
      "in",
      tasks.map((task) => task.id),
    )
    .where("status", "!=", "done")
    .orderBy("number")
    .execute();
}

/** The ids of the paused plans that these are steps of. */
export async function pausedPlansOf(db: Db, tasks: readonly Pick<TaskRow, "plan_id">[]) {
  const ids = tasks.flatMap(({ plan_id }) => plan_id ?? []);
  if (ids.length === 0) return [];
  const plans = await db
    .selectFrom("plans")
    .select("id")
    .where("id", "in", ids)
    .where("status", "=", "paused")
    .execute();
  return plans.map(({ id }) => id);
}

export const dependentsOf = (db: Db, blocker: TaskRow) =>
  db
    .selectFrom("task_dependencies")
    .innerJoin("tasks", "tasks.id", "task_id")
    .selectAll("tasks")
    .where("blocker_id", "=", blocker.id)
    .where("status", "!=", "done")
    .execute();

/** Anyone in its room may take such a task once it has no assignee. A plan's step stays with whom a person chose. */
export const isOpenToRoom = (task: TaskRow) => task.room !== null && task.plan_id === null;

/** The open tasks of these rooms that wait on nothing, oldest first: one member's, or with null those of nobody. */
export const readyTasks = (db: Db, rooms: readonly string[], assignee: string | null) =>
  db
    .selectFrom("tasks")
    .where("room", "in", rooms)
    .where("status", "=", "open")
    .where("assignee", assignee === null ? "is" : "=", assignee)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("task_dependencies")
            .innerJoin("tasks as blocker", "blocker.id", "blocker_id")
            .select("blocker_id")
            .whereRef("task_id", "=", "tasks.id")
            .where("blocker.status", "!=", "done"),
        ),
      ),
    )
    .orderBy("number");

export const activeTasks = prepared((db, p: { assignee: string; limit: number }) =>
  db
    .selectFrom("tasks")
    .selectAll()
    .where("assignee", "=", p.assignee)
    .where("status", "in", ["open", "working"])
    .orderBy("number")
    .limit(p.limit),
);

export const alertedTasks = prepared((db, p: { member: string; after: number; upTo: number; limit: number }) =>
  db
    .selectFrom("task_alerts")
    .innerJoin("tasks", "tasks.id", "task_id")
    .selectAll("tasks")
    .select("seq")
    .where("member", "=", p.member)
    .where("seq", ">", p.after)
    .where("seq", "<=", p.upTo)
    .orderBy("seq")
    .limit(p.limit),
);

/** The member's unfinished tasks with news that calls for a wake-up, unless the member has acted on them since. */
export const wakingTasks = prepared((db, p: { member: string; after: number; upTo: number; limit: number }) =>
  db
    .selectFrom("task_alerts")
    .innerJoin("tasks", "tasks.id", "task_id")
    .selectAll("tasks")
    .select(["wake_seq", "wake_reason"])
    .where("member", "=", p.member)
    .where("seq", ">", p.after)
    .where("wake_seq", ">", p.after)
    .where("wake_seq", "<=", p.upTo)
    .whereRef("assignee", "=", "member")
    .where("status", "!=", "done")
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("task_history as later")
            .select("later.seq")
            .whereRef("later.task_id", "=", "tasks.id")
            .whereRef("later.actor", "=", "member")
            .whereRef("later.seq", ">", "wake_seq"),
        ),
      ),
    )
    .orderBy("wake_seq")
    .limit(p.limit)
    .$narrowType<{ wake_seq: number; wake_reason: TaskNews }>(),
);

/** Unfinished tasks first, oldest first; then finished ones, newest first. */
export const WORK_ORDER = sql`case when status = 'done' then 1 else 0 end, case when status = 'done' then -number else number end`;
