import { type Db, type Flag, prepared } from "#storage";
import type { BusEvent } from "./event.ts";

interface EventRow {
  seq: number;
  type: string;
  subject: string;
  actor: string;
  /** Topics, separated by spaces. */
  audience: string;
  data: string | null;
  depth: number;
  untrusted: Flag;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    events: EventRow;
  }
}

const insert = prepared((db, p: EventRow) => {
  const { seq, type, subject, actor, audience, data, depth, untrusted, created_at } = p;
  return db.insertInto("events").values({ seq, type, subject, actor, audience, data, depth, untrusted, created_at });
});

export function appendEvent(
  db: Db,
  { seq, type, subject, actor, audience, data, depth, untrusted, createdAt }: BusEvent,
) {
  return insert(db, {
    seq,
    type,
    subject,
    actor,
    audience: audience.join(" "),
    data: data ? JSON.stringify(data) : null,
    depth,
    untrusted: untrusted ? 1 : 0,
    created_at: createdAt,
  });
}

const toEvent = ({ audience, data, untrusted, created_at, ...row }: EventRow): BusEvent => ({
  ...row,
  audience: audience.split(" "),
  data: data ? JSON.parse(data) : undefined,
  untrusted: untrusted === 1,
  createdAt: created_at,
});

const after = prepared((db, p: { seq: number; limit: number }) =>
  db.selectFrom("events").selectAll().where("seq", ">", p.seq).orderBy("seq").limit(p.limit),
);

/** Oldest first, whoever they are for. */
export const eventsAfter = async (db: Db, seq: number, limit: number) => (await after(db, { seq, limit })).map(toEvent);

/** Newest first, whoever they are for. */
export async function eventsBefore(db: Db, seq: number, limit: number) {
  const rows = await db
    .selectFrom("events")
    .selectAll()
    .where("seq", "<", seq)
    .orderBy("seq", "desc")
    .limit(limit)
    .execute();
  return rows.map(toEvent);
}

export const oldestEventSeq = async (db: Db) => (await after(db, { seq: 0, limit: 1 }))[0]?.seq;
