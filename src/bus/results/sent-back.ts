import type { ExpressionBuilder } from "kysely";
import { z } from "zod";
import { roomsOf } from "#bus/conversations";
import { DAY, truncate } from "#kernel";
import type { View } from "#runtime";
import type { Tables } from "#storage";
import { titleOfResult } from "./store.ts";

/** A request that was settled without a new card must not be raised for ever. */
const RAISED_FOR_MS = 7 * DAY;
const NOTE_CHARS = 1000;

export const SentBack = z.object({
  id: z.string(),
  title: z.string(),
  room: z.string(),
  task_id: z.string().nullable(),
  plan_id: z.string().nullable(),
  by: z.string(),
  note: z.string().nullable(),
  untrusted: z.literal(true),
});

type Row = ExpressionBuilder<Tables, "results" | "decisions">;

/** By a card since the request: for the same task or, if this one has none, in the same room. */
const isAnswered = ({ exists, selectFrom }: Row) =>
  exists(
    selectFrom("results as later")
      .select("later.id")
      .whereRef("later.author", "=", "results.author")
      .whereRef("later.room", "=", "results.room")
      .whereRef("later.id", "!=", "results.id")
      .whereRef("later.created_at", ">=", "decisions.created_at")
      .where(({ eb, or, ref }) =>
        or([eb("results.task_id", "is", null), eb("later.task_id", "=", ref("results.task_id"))]),
      ),
  );

/** Its task has since changed hands, or someone else has closed it. */
const isTakenOffItsAuthor = ({ exists, selectFrom }: Row) =>
  exists(
    selectFrom("task_history as step")
      .select("step.seq")
      .whereRef("step.task_id", "=", "results.task_id")
      .whereRef("step.seq", ">", "decisions.seq")
      .where(({ eb, or, ref }) =>
        or([
          eb("step.alert", "=", "assigned"),
          eb("step.status", "=", "done").and("step.actor", "!=", ref("results.author")),
        ]),
      ),
  );

/** The caller's cards on which changes were requested, and are still owed. */
export async function resultsSentBack({ db, actor, now }: View, limit: number): Promise<z.input<typeof SentBack>[]> {
  const rooms = await roomsOf(db, actor.name);
  if (rooms.length === 0) return [];
  const rows = await db
    .selectFrom("results")
    .innerJoin("decisions", (join) =>
      join.onRef("review_id", "=", "results.id").onRef("decisions.version", "=", "results.version"),
    )
    .selectAll("results")
    .select(["decided_by", "decisions.note as asked"])
    .where("author", "=", actor.name)
    .where("status", "=", "changes_requested")
    .where("room", "in", rooms)
    .where("decisions.created_at", ">", now - RAISED_FOR_MS)
    .where((row) => row.not(row.or([isAnswered(row), isTakenOffItsAuthor(row)])))
    .orderBy("decisions.seq")
    .limit(limit)
    .execute();
  return rows.map((row) => ({
    id: row.id,
    title: titleOfResult(row),
    room: row.room,
    task_id: row.task_id,
    plan_id: row.plan_id,
    by: row.decided_by,
    note: row.asked && truncate(row.asked, NOTE_CHARS),
    untrusted: true,
  }));
}
