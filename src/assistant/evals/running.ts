import { z } from "zod";
import { ASSISTANT, ensureAssistant, requireHostedAgent } from "#assistant/agents";
import { boundsOf, inputOf, type RunRow, runsOf, startProcedure, untilEnded, WaitSeconds } from "#assistant/runs";
import { Id, invalid, Limit, newId, notFound, PageBudget, preview, truncate } from "#kernel";
import { type Change, operation, type View } from "#runtime";
import { ModelId, profileOf } from "#workspace/models";
import { common, SUITE_ALIASES } from "./cases.ts";
import { bestFirst, scorecardsOf } from "./presenting.ts";
import { evalProcedure } from "./procedure.ts";
import { ComparedCase, type Findings, Scorecard, SuiteRef, type SuiteSettings } from "./schema.ts";
import { caseFrom, casesIn, countCases, findSuite, type ResultRow, requireSuite } from "./store.ts";
import { asksAgent } from "./targets.ts";

const MAX_MODELS = 6;
/** Of an output, for a reader that is no page. */
const SHORT_CHARS = 500;

async function modelsFor(change: Change, suite: SuiteSettings, wanted: string[]): Promise<(string | null)[]> {
  if (!asksAgent(suite)) {
    if (wanted.length > 0) throw invalid(`The ${suite.target} target asks no model. Leave models out.`);
    return [null];
  }
  // On new data, the command line may get here before any server has.
  await ensureAssistant(change);
  await requireHostedAgent(change.db, suite.agent ?? ASSISTANT);
  return wanted.length > 0 ? [...new Set(wanted)] : [(await profileOf(change, "orchestrator"))?.model ?? null];
}

export const runEval = operation({
  ...common,
  name: "run_eval",
  summary: `Run an eval suite, on up to ${MAX_MODELS} models side by side. It goes on in the background: follow it with get_eval_run.`,
  http: "POST /evals/:id/runs",
  onRequest: true,
  creates: true,
  argumentAliases: { ...SUITE_ALIASES, model: "models" },
  input: z.object({
    id: SuiteRef,
    models: z
      .array(ModelId)
      .max(MAX_MODELS)
      .default([])
      .describe(`Up to ${MAX_MODELS}, at the orchestrator's endpoint. Default: its model`),
  }),
  output: z.object({
    run_id: z.string().describe("The first. Any of them gives the comparison"),
    run_ids: z.array(z.string()),
  }),
  prepare: boundsOf,
  async run(change, input, bounds) {
    const { db, actor } = change;
    const { id: subject, settings } = await requireSuite(change, input.id);
    if ((await countCases(db, subject)) === 0) throw invalid("This suite has no cases. Add some with add_eval_cases.");

    const comparison = newId("cmp");
    const run_ids: string[] = [];
    for (const [index, model] of (await modelsFor(change, settings, input.models)).entries()) {
      const spec = { actsFor: actor.name, subject, key: `${comparison} ${index}`, ...bounds };
      const { id } = await startProcedure(change, evalProcedure, { ...settings, model }, spec);
      await db
        .insertInto("eval_results")
        .columns(["run_id", "place", "definition"])
        .expression(casesIn(db, subject).select((row) => [row.val(id).as("run_id"), "place", "definition"]))
        .execute();
      run_ids.push(id);
    }
    return { run_id: run_ids[0] ?? "", run_ids };
  },
});

/** The runs that were started together with this one, or with a suite's latest. They share the start of their key. */
async function requireComparison(view: View, id: string): Promise<[RunRow, ...RunRow[]]> {
  const suite = await findSuite(view, id);
  const [named] = await runsOf(view, evalProcedure, suite ? { subject: suite.id } : { id });
  if (!named) throw notFound(`You can see no run of ${preview(id, 40)}. Take a run_id from run_eval or list_evals.`);
  const others = [];
  for (let index = 0; index < MAX_MODELS; index++) {
    const key = named.key?.replace(/\d$/, String(index)) ?? "";
    if (key !== named.key) others.push(...(await runsOf(view, evalProcedure, { key })));
  }
  return [named, ...others];
}

function presentResult({ actor }: View, { model }: { model: string | null }, row: ResultRow) {
  const { run_id, passed, error, score, cost_usd, ms } = row;
  const findings: Findings = JSON.parse(row.findings ?? "{}");
  const output = actor.isPerson ? findings.output : truncate(findings.output, SHORT_CHARS);
  return {
    ...findings,
    run_id,
    model,
    output,
    error,
    score,
    passed: passed === 1,
    cost_usd: cost_usd ?? 0,
    ms: ms ?? 0,
  };
}

export const getEvalRun = operation({
  ...common,
  name: "get_eval_run",
  summary:
    "Check on an eval: a scorecard for each model, best first, and for each case the output, the tools called, the assertions that failed and the judge's reason. While more is true, pass the last case's number as after.",
  http: "GET /eval-runs/:id",
  who: "member",
  effect: "read",
  argumentAliases: { run_id: "id", ...SUITE_ALIASES },
  input: z.object({
    id: Id.describe("A run's id, or a suite's id or name for its latest"),
    failed_only: z.boolean().default(false).describe("Only the cases that some model failed"),
    after: z.int().min(0).max(1_000_000).default(0),
    limit: Limit,
    wait_seconds: WaitSeconds,
  }),
  output: z.object({
    suite: z.object({ id: z.string(), name: z.string(), dry_run: z.boolean(), untrusted: z.literal(true) }),
    ended: z.boolean(),
    runs: z.array(Scorecard),
    cases: z.array(ComparedCase),
    more: z.boolean(),
  }),
  async run(session, { id, failed_only, after, limit, wait_seconds }) {
    const before = await requireComparison(session, id);
    const ids = before.map((run) => run.id);
    await untilEnded(session, ids, wait_seconds);
    const compared = wait_seconds > 0 ? await requireComparison(session, before[0].id) : before;
    const runs = (await scorecardsOf(session, compared)).sort(bestFirst);

    const results = session.db.selectFrom("eval_results").where("run_id", "in", ids);
    const places = results
      .select("place")
      .distinct()
      .where("place", ">", after)
      .$if(failed_only, (query) => query.where("passed", "=", 0))
      .orderBy("place")
      .limit(limit + 1);
    const rows = await results.selectAll().where("place", "in", places).orderBy("place").execute();
    const cases = rows
      .filter(({ run_id }) => run_id === ids[0])
      .map(({ place, definition }) => ({
        ...caseFrom({ definition }),
        number: place,
        results: runs.flatMap((run) =>
          rows
            .filter((row) => row.place === place && row.run_id === run.run_id && row.passed !== null)
            .map((row) => presentResult(session, run, row)),
        ),
        untrusted: true as const,
      }));
    const { rows: shown, more } = new PageBudget(session.actor, limit).reserve(runs).take(cases);
    return {
      suite: { ...inputOf(evalProcedure, compared[0]), id: compared[0].subject ?? "", untrusted: true as const },
      ended: compared.every(({ ended_at }) => ended_at !== null),
      runs,
      cases: shown,
      more,
    };
  },
});
