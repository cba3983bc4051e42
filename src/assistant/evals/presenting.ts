import type { z } from "zod";
import { inputOf, type RunRow, runsOf } from "#assistant/runs";
import { isoTime } from "#kernel";
import type { View } from "#runtime";
import { evalProcedure } from "./procedure.ts";
import type { Scorecard, Suite } from "./schema.ts";
import { countCases, type StoredSuite } from "./store.ts";

type Scores = z.input<typeof Scorecard>;

const numberOrNull = (value: unknown) => (value === null ? null : Number(value));

async function scorecardOf({ db }: View, run: RunRow): Promise<Scores> {
  const sums = await db
    .selectFrom("eval_results")
    .select(({ fn }) => [
      fn.countAll().as("cases"),
      fn.count("passed").as("done"),
      fn.sum("passed").as("passed"),
      fn.avg("baseline_passed").as("baseline"),
      fn.avg("score").as("score"),
      fn.sum("cost_usd").as("cost"),
      fn.avg("ms").as("ms"),
    ])
    .where("run_id", "=", run.id)
    .executeTakeFirstOrThrow();
  const [cases, passed] = [Number(sums.cases), Number(sums.passed)];
  const { status, error, cost_usd } = run;
  return {
    ...{ status, error, cost_usd, cases, passed },
    run_id: run.id,
    model: inputOf(evalProcedure, run).model,
    done: Number(sums.done),
    pass_rate: passed / (cases || 1),
    baseline_pass_rate: numberOrNull(sums.baseline),
    score: numberOrNull(sums.score),
    answer_cost_usd: Number(sums.cost),
    mean_ms: sums.ms === null ? null : Math.round(Number(sums.ms)),
    created_at: isoTime(run.created_at),
    untrusted: true,
  };
}

export async function scorecardsOf(view: View, runs: readonly RunRow[]): Promise<Scores[]> {
  const scorecards = [];
  for (const run of runs) scorecards.push(await scorecardOf(view, run));
  return scorecards;
}

export const bestFirst = (a: Scores, b: Scores) =>
  b.pass_rate - a.pass_rate ||
  (b.score ?? 0) - (a.score ?? 0) ||
  a.answer_cost_usd - b.answer_cost_usd ||
  a.run_id.localeCompare(b.run_id);

export const presentSuite = async (view: View, suite: StoredSuite, runCount = 1): Promise<z.input<typeof Suite>> => ({
  ...suite.settings,
  id: suite.id,
  case_count: await countCases(view.db, suite.id),
  runs: await scorecardsOf(view, await runsOf(view, evalProcedure, { subject: suite.id }, runCount)),
  updated_at: isoTime(suite.updated_at),
  untrusted: true,
});
