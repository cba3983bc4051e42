import { sql } from "kysely";
import type { Db } from "./db.ts";
import { prepared } from "./prepared.ts";

const read = prepared((db) => db.selectFrom("sequence").select("value"));
const lock = prepared((db) => db.updateTable("sequence").set({ value: sql`value` }).returning("value"));

export const saveSeq = prepared((db, p: { value: number }) => db.updateTable("sequence").set({ value: p.value }));

function onlyValue([row]: { value: number }[]): number {
  if (!row) throw new Error("The sequence table has lost its row.");
  return row.value;
}

/** The last committed number. Every row with this number or a lower one is already visible. */
export const headSeq = async (db: Db) => onlyValue(await read(db, {}));

/**
 * Takes the one lock that every writer holds until it commits, so numbers are handed out in commit order.
 * With a plain PostgreSQL sequence, a lower number could commit after a higher one and be skipped for ever.
 */
export const lockSeq = async (db: Db) => onlyValue(await lock(db, {}));

/** The last number in `table` that was written by `time`. Time rises with the sequence, so bisecting spares an index. */
export async function seqAtTime(db: Db, table: "events" | "messages", time: number): Promise<number> {
  let [low, high] = [0, await headSeq(db)];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const next = await db
      .selectFrom(table)
      .select(["seq", "created_at"])
      .where("seq", ">=", middle)
      .orderBy("seq")
      .limit(1)
      .executeTakeFirst();
    if (next && next.seq <= high && next.created_at <= time) low = next.seq;
    else high = middle - 1;
  }
  return low;
}
