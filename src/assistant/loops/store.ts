import { notFound, preview } from "#kernel";
import type { Db } from "#storage";
import type { LoopSettings, StopReason } from "./schema.ts";

interface LoopRow {
  id: string;
  /** Its name in lower case. */
  name_key: string;
  owner: string;
  updated_at: number;
  /** JSON. */
  settings: string;
}

export interface RoundRow {
  run_id: string;
  /** From 1. */
  number: number;
  agent_run_id: string;
  score: number | null;
  cost_usd: number;
  charged_usd: number;
  /** Set on the last round. */
  stop_reason: StopReason | null;
  remarks: string;
  candidate: string;
}

declare module "#storage" {
  interface Tables {
    loops: LoopRow;
    loop_rounds: RoundRow;
  }
}

export const loopFrom = (row: LoopRow) => ({ ...row, settings: JSON.parse(row.settings) as LoopSettings });
export type StoredLoop = ReturnType<typeof loopFrom>;

export async function findLoop(db: Db, idOrName: string): Promise<StoredLoop | undefined> {
  const row = await db
    .selectFrom("loops")
    .selectAll()
    .where((loop) => loop("id", "=", idOrName).or("name_key", "=", idOrName.toLowerCase()))
    .orderBy("id")
    .executeTakeFirst();
  return row && loopFrom(row);
}

export async function requireLoop(db: Db, idOrName: string): Promise<StoredLoop> {
  const loop = await findLoop(db, idOrName);
  if (loop) return loop;
  throw notFound(`There is no loop ${preview(idOrName, 40)}. Take its id or name from list_loops.`);
}

export const roundsOf = (db: Db, runId: string) =>
  db.selectFrom("loop_rounds").where("run_id", "=", runId).orderBy("number");
