import { isRoomMember } from "#bus/conversations";
import { notFound, preview } from "#kernel";
import type { View } from "#runtime";
import { type Card, titleOf } from "./cards.ts";

export interface ResultRow {
  id: string;
  room: string;
  author: string;
  kind: Card["kind"];
  payload: string;
  note: string | null;
  task_id: string | null;
  plan_id: string | null;
  status: "pending" | "approved" | "changes_requested";
  /** The card never changes. This rises when a decision on it is undone. */
  version: number;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    results: ResultRow;
  }
}

export const titleOfResult = ({ kind, payload }: ResultRow) => titleOf({ kind, payload: JSON.parse(payload) });

/** A result is as visible as its room. */
export const seesResultsIn = async ({ db, actor }: View, room: string) =>
  actor.isAdmin || isRoomMember(db, actor.name, room);

export async function requireResult(view: View, id: string): Promise<ResultRow> {
  const result = await view.db.selectFrom("results").selectAll().where("id", "=", id).executeTakeFirst();
  if (result && (await seesResultsIn(view, result.room))) return result;
  throw notFound(`None of your rooms has a result ${preview(id, 40)}.`);
}
