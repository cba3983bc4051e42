import type { TaskNews } from "#kernel/envelope";
import type { View } from "#runtime";
import { type Db, type Flag, prepared } from "#storage";
import type { Topic } from "./waker.ts";

/** Who made a waker: an administrator (one for each member), an agent, a person's browser, or a setting. */
export const ORIGINS = ["admin", "subscription", "browser", "settings"] as const;
export const STATES = ["pending", "sending", "delivered", "failed", "skipped"] as const;

export interface WakerRow {
  id: string;
  member: string;
  kind: string;
  origin: (typeof ORIGINS)[number];
  /** Sealed JSON. */
  options: string;
  /** The other side asked not to be called before this, or a quota is used up until then. */
  held_until: number | null;
  expires_at: number | null;
  updated_at: number;
}

export interface WakeRow {
  id: string;
  /** Of the event that caused it, which orders wakes of the same millisecond. */
  seq: number;
  waker_id: string;
  waker_kind: string;
  member: string;
  topic: Topic;
  sender: string;
  message_id: string | null;
  task_id: string | null;
  task_news: TaskNews | null;
  review_id: string | null;
  state: (typeof STATES)[number];
  attempts: number;
  /** Pending: the next attempt. Sending: when its server counts as lost. A running job: the next poll. Else null. */
  due_at: number | null;
  ref: string | null;
  polls: number;
  /** How many of a job's lines of progress are stored. */
  progress_lines: number;
  error: string | null;
  depth: number;
  untrusted: Flag;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    wakers: WakerRow;
    wakes: WakeRow;
    waker_calls: { quota: string; called_at: number };
  }
}

const byId = prepared((db, p: { id: string }) => db.selectFrom("wakers").selectAll().where("id", "=", p.id));
const byMember = prepared((db, p: { member: string }) =>
  db.selectFrom("wakers").selectAll().where("member", "=", p.member).orderBy("updated_at"),
);

export const findWaker = async (db: Db, id: string) => (await byId(db, { id })).at(0);
export const wakersOf = (db: Db, member: string) => byMember(db, { member });

export const optionsOf = ({ sealer }: Pick<View, "sealer">, row: WakerRow): Record<string, unknown> =>
  JSON.parse(sealer.unseal(row.options));

/** A waker's wakes that still need something done, soonest first. */
export const unfinishedWakes = (db: Db, wakerId: string) =>
  db
    .selectFrom("wakes")
    .selectAll()
    .where("waker_id", "=", wakerId)
    .where("due_at", "is not", null)
    .orderBy("due_at")
    .orderBy("seq");

/** Changes nothing, and returns nothing, if another server or a removal got there since `wake` was read. */
export const advanceWake = (db: Db, wake: WakeRow, values: Partial<WakeRow>) =>
  db
    .updateTable("wakes")
    .set(values)
    .where("id", "=", wake.id)
    .where("state", "=", wake.state)
    .where("due_at", "=", wake.due_at)
    .returningAll()
    .executeTakeFirst();
