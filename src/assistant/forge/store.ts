import { isoTime, unknownName } from "#kernel";
import type { Db, Flag } from "#storage";

export interface VersionRow {
  name: string;
  version: number;
  description: string;
  /** JSON. */
  input_schema: string;
  /** Sealed, in case someone wrote a credential into it. */
  sealed_source: string;
  calls_out: Flag;
  request: string | null;
  restored_from: number | null;
  is_current: Flag;
  saved_by: string;
  saved_at: number;
}

declare module "#storage" {
  interface Tables {
    /** A function is its versions, of which the latest is current. */
    function_versions: VersionRow;
    /** What a model wrote, by the id of its run. Nothing can call it. */
    function_drafts: { id: string; request: string; sealed_draft: string; created_at: number };
  }
}

/** Only such a function is given `fetch`, so this is a fact about it and no guess. */
export const callsOut = (source: string) => /\bfetch\b/.test(source);

export const HISTORY = ["version", "request", "restored_from", "saved_by", "saved_at"] as const;

export const currentFunctions = (db: Db) =>
  db
    .selectFrom("function_versions")
    .select(["name", "description", "input_schema", "calls_out", ...HISTORY])
    .where("is_current", "=", 1)
    .orderBy("name")
    .execute();

export const versionsOf = (db: Db, name: string) =>
  db.selectFrom("function_versions").where("name", "=", name).orderBy("version", "desc");

export const findFunction = (db: Db, name: string) => versionsOf(db, name).selectAll().limit(1).executeTakeFirst();

export async function requireFunction(db: Db, name: string): Promise<VersionRow> {
  const current = await findFunction(db, name);
  if (current) return current;
  const names = (await currentFunctions(db)).map((each) => each.name);
  throw unknownName("function", name, names);
}

export const present = <Row extends Pick<VersionRow, "calls_out" | "saved_at">>({
  calls_out,
  saved_at,
  ...row
}: Row) => ({
  ...row,
  calls_out: calls_out === 1,
  saved_at: isoTime(saved_at),
});
