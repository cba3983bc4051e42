import type { Db } from "#storage";

export interface EntryRow {
  key: string;
  value: string;
  version: number;
  updated_by: string;
  updated_at: number;
}

declare module "#storage" {
  interface Tables {
    board_entries: EntryRow;
  }
}

export const findEntry = (db: Db, key: string) =>
  db.selectFrom("board_entries").selectAll().where("key", "=", key).executeTakeFirst();

/** A range, not LIKE, in which `_` is a wildcard. Every character of a key sorts before `~`. */
export const entriesUnder = (db: Db, prefix: string, after: string, limit: number) =>
  db
    .selectFrom("board_entries")
    .selectAll()
    .where("key", ">=", prefix)
    .where("key", "<", `${prefix}~`)
    .where("key", ">", after)
    .orderBy("key")
    .limit(limit)
    .execute();

export const saveEntry = (db: Db, entry: EntryRow) =>
  db
    .insertInto("board_entries")
    .values(entry)
    .onConflict((row) => row.column("key").doUpdateSet(entry))
    .execute();
