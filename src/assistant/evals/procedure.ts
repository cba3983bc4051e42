import { askJudge } from "#assistant/judge";
import { type Procedure, RunFailure, type Work } from "#assistant/runs";
import { plural, truncate, wellFormed } from "#kernel";
import { collection, findVisible } from "#workspace/items";
import { failuresOf, isAboutRetrieval } from "./assertions.ts";
import type { Case, Findings } from "./schema.ts";
import { caseFrom } from "./store.ts";
import { type Answered, answer, asksAgent, assignmentFor, type Trial } from "./targets.ts";

/** Cases that an agent works on at once. With real writes it is one, since a case may build on the one before. */
const AT_ONCE = 4;
/** After so many in a row, the model is down or misnamed, and the other cases would only wait for the same. */
const MAX_UNANSWERED = 5;
const KEPT_OUTPUT_CHARS = 20_000;

const resultsOf = ({ services, run }: Work) => services.db.selectFrom("eval_results").where("run_id", "=", run.id);
const answerStep = (place: number) => `Case ${place}: answer`;

/** It goes on from the first case without a result, so taking a run up again costs nothing for the cases behind it. */
export const evalProcedure: Procedure<Trial> = {
  name: "eval",
  async perform(work, trial) {
    await checkCollections(work, trial);
    const open = resultsOf(work).select(["place", "definition"]).where("passed", "is", null).orderBy("place");
    for (;;) {
      const coming = await open.limit(asksAgent(trial) && trial.dry_run ? AT_ONCE : 1).execute();
      const [next] = coming;
      if (!next) break;
      if (asksAgent(trial)) {
        await checkAnswering(work, next.place);
        for (const row of coming) await work.begin(answerStep(row.place), assignmentFor(trial, caseFrom(row).input));
      }
      await tryCase(work, trial, next.place, caseFrom(next));
    }
    const results = await resultsOf(work).select("passed").execute();
    const passed = results.filter((result) => result.passed).length;
    return `${trial.name}${trial.model ? ` on ${trial.model}` : ""}: ${passed} of ${plural(results.length, "case")} passed.`;
  },
};

/** Without its knowledge every case would fail, for a reason that no result shows. */
async function checkCollections(work: Work, { collections }: Trial) {
  const view = work.services.view(await work.actor());
  for (const id of collections) {
    if (await findVisible(view, collection, id)) continue;
    throw new RunFailure("refused", `One of the suite's collections is gone, or ${view.actor.name} may not read it.`);
  }
}

async function checkAnswering(work: Work, place: number) {
  const last = resultsOf(work).select("error").where("place", "<", place).orderBy("place", "desc");
  const errors = (await last.limit(MAX_UNANSWERED).execute()).map(({ error }) => error);
  const [error] = errors;
  if (error && errors.filter((each) => each === error).length === MAX_UNANSWERED)
    throw new RunFailure("model", `${MAX_UNANSWERED} cases in a row got the same error. ${error}`);
}

async function baselineOf({ assertions }: Case, answered: Answered) {
  const onRetrieval = assertions.filter(isAboutRetrieval);
  if (!answered.baseline || onRetrieval.length === 0) return null;
  return (await failuresOf(onRetrieval, { ...answered, sources: answered.baseline })).length === 0 ? 1 : 0;
}

async function tryCase(work: Work, trial: Trial, place: number, tried: Case) {
  const { input: request, expected: reference, assertions } = tried;
  const rubric = [trial.rubric, tried.rubric].filter(Boolean).join("\n\n");
  const answered = await answer(work, answerStep(place), trial, request);
  const isJudged = Boolean(reference || rubric);
  const isIdle = !isJudged && assertions.length === 0;
  const error = answered.error ?? (isIdle ? "The case has nothing to check: no reference, rubric or assertion." : null);

  const submission = { request, reference, rubric, answer: answered.output, model: trial.judge_model };
  const verdict = isJudged && !error ? await askJudge(work, `Case ${place}: judge`, submission) : undefined;
  const failures = error ? [] : await failuresOf(assertions, answered);
  const isPassed = !error && failures.length === 0 && (verdict?.passed ?? true);
  const findings: Findings = {
    output: truncate(answered.output, KEPT_OUTPUT_CHARS),
    failures,
    reason: verdict?.reason,
    calls: answered.calls.map(({ name, state }) => ({ name, state })),
    agent_run_id: answered.agent_run_id,
  };
  const result = {
    passed: isPassed ? 1 : 0,
    baseline_passed: await baselineOf(tried, answered),
    score: verdict?.score ?? null,
    cost_usd: answered.cost_usd,
    ms: Math.round(answered.ms),
    error: error && wellFormed(error),
    findings: JSON.stringify(findings),
  } as const;

  await work.commit(
    `Case ${place}: outcome`,
    async ({ db }) => {
      await db
        .updateTable("eval_results")
        .set(result)
        .where("run_id", "=", work.run.id)
        .where("place", "=", place)
        .execute();
    },
    () => [isPassed ? "Passed." : "Failed.", error, ...failures, verdict?.reason].filter(Boolean).join("\n"),
  );
}
