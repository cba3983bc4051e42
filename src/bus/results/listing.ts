import { z } from "zod";
import { requirePlan } from "#bus/plans";
import { requireTask } from "#bus/tasks";
import { Id, invalid, isoTime, MAX_PAGE_ROWS } from "#kernel";
import { operation, type View } from "#runtime";
import { OneResult } from "./schema.ts";
import { seesResultsIn, titleOfResult } from "./store.ts";

const Listed = OneResult.shape.result.omit({ payload: true, note: true, decision: true });

async function tieOf(view: View, taskId: string | undefined, planId: string | undefined) {
  if (taskId !== undefined && planId === undefined) return ["task_id", await requireTask(view, taskId)] as const;
  if (planId !== undefined && taskId === undefined) return ["plan_id", await requirePlan(view, planId)] as const;
  throw invalid("Give either task_id or plan_id.");
}

export const listResults = operation({
  name: "list_results",
  summary: `List the latest ${MAX_PAGE_ROWS} result cards of a task or of a plan.`,
  http: "GET /results",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ task_id: Id.optional(), plan_id: Id.optional() }),
  output: z.object({ results: z.array(Listed), more: z.boolean() }),
  async run(view, { task_id, plan_id }) {
    const { db, actor } = view;
    const [column, { id, room }] = await tieOf(view, task_id, plan_id);
    // A task's assignee can see it without being in its room, but not its cards.
    if (room === null || !(await seesResultsIn(view, room))) return { results: [], more: false };

    const rows = await db
      .selectFrom("results")
      .selectAll()
      .where(column, "=", id)
      .orderBy("created_at", "desc")
      .limit(MAX_PAGE_ROWS + 1)
      .execute();
    const results = rows.slice(0, MAX_PAGE_ROWS).map((row) => ({
      ...row,
      title: titleOfResult(row),
      created_at: isoTime(row.created_at),
      untrusted: row.author !== actor.name,
    }));
    return { results, more: rows.length > results.length };
  },
});
