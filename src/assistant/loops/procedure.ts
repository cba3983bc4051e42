import { conductOf, type Delegated, hasRoomFor, type Procedure, RunFailure, sumOf, type Work } from "#assistant/runs";
import { LOOP_DONE } from "#assistant/tools";
import { promptAfter } from "./prompt.ts";
import { bestOf, type Played, stopReasonAfter } from "./rules.ts";
import type { LoopSettings } from "./schema.ts";
import { type Scoring, scoreCandidate, unscored } from "./scoring.ts";

/** Eight turns of tool calls, and the candidate. */
const STEPS_IN_A_ROUND = 9;
const SIGNALS = { [LOOP_DONE]: "Say that no further round would improve on the candidate that you are about to give." };

interface Round extends Played, Scoring {
  tried: Delegated;
  candidate: string;
  /** The scorer's part of `charged_usd`. */
  scoringUsd: number;
}

/** A run has its own copy of the settings, so a change to the loop applies from the next run. */
export const loopProcedure: Procedure<LoopSettings> = {
  name: "loop",
  async perform(work, loop) {
    const rounds: Round[] = [];
    for (;;) {
      const round = await play(work, loop, rounds);
      rounds.push(round);
      const stopReason = await record(work, loop, rounds, round);
      if (stopReason === null) continue;

      const best = bestOf(rounds);
      if (best && stopReason !== "error") return best.candidate;
      const { reason, error } = round.tried;
      if (reason && error) throw new RunFailure(reason, error);
      const lack = best ? "The last rounds could not be scored." : "No round could be scored.";
      throw new RunFailure(stopReason === "budget" ? "cost" : "model", `${lack} ${round.remarks}`);
    }
  },
};

async function play(work: Work, loop: LoopSettings, earlier: readonly Round[]): Promise<Round> {
  const number = earlier.length + 1;
  const scorings = earlier.map(({ scoringUsd }) => scoringUsd);
  const leftUsd = sumOf([loop.budget_usd, ...earlier.map(({ charged_usd }) => -charged_usd)]);
  const tried = await work.delegate(`Round ${number}: candidate`, {
    agent: loop.agent,
    prompt: promptAfter(loop, earlier),
    signals: SIGNALS,
    maxSteps: STEPS_IN_A_ROUND,
    // What scoring has cost is set aside for it.
    allowanceUsd: sumOf([leftUsd, -Math.max(0, ...scorings)]),
  });
  const { charged_usd, calls } = await conductOf(work.services.db, tried.id);
  const candidate = tried.status === "done" ? tried.text : "";
  const played = (scoring: Scoring, ending?: Played["ending"]): Round => ({
    ...{ ...scoring, number, tried, candidate, ending },
    cost_usd: tried.cost_usd + scoring.cost_usd,
    charged_usd: sumOf([charged_usd, scoring.charged_usd]),
    scoringUsd: scoring.charged_usd,
  });

  if (tried.error !== null) {
    const ending = tried.reason === "cost" || tried.reason === "budget" ? "budget" : "error";
    // An agent that ran out of turns may do better with the next prompt.
    return played(unscored(tried.error), tried.reason === "steps" ? undefined : ending);
  }
  if (!loop.score_tool && !hasRoomFor(1, scorings, sumOf([...scorings, leftUsd, -charged_usd])))
    return played(unscored("The budget left nothing for the judge."), "budget");
  const scoring = await scoreCandidate(work, `Round ${number}: score`, loop, candidate);
  return played(scoring, calls.some(({ name }) => name === LOOP_DONE) ? "converged" : undefined);
}

/** The clock is read inside the step, so that the run takes the same path when it is taken up again. */
const record = (work: Work, loop: LoopSettings, rounds: readonly Round[], round: Round) =>
  work.commit(
    `Round ${round.number}: outcome`,
    async ({ db, now }) => {
      const stop_reason = stopReasonAfter(loop, rounds, now - work.run.created_at);
      const { number, score, cost_usd, charged_usd, remarks, candidate, tried } = round;
      const ids = { run_id: work.run.id, agent_run_id: tried.id };
      const row = { ...ids, number, score, cost_usd, charged_usd, stop_reason, remarks, candidate };
      await db.insertInto("loop_rounds").values(row).execute();
      return stop_reason;
    },
    (stopReason) =>
      [
        round.score === null ? "No score." : `Scored ${round.score}.`,
        round.remarks,
        stopReason && `Ends: ${stopReason}.`,
      ]
        .filter(Boolean)
        .join("\n"),
  );
