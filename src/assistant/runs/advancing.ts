import { ModelFailure } from "#assistant/completions";
import { BudgetSpent } from "#assistant/usage";
import { BusError, MAX_CAUSAL_DEPTH, SECOND } from "#kernel";
import { type Change, job, type Subscription } from "#runtime";
import { Attempt, Superseded } from "./attempt.ts";
import { callTool } from "./calling.ts";
import { RunFailure } from "./context.ts";
import { ADVANCE_RUN, endRun, runTopic } from "./lifecycle.ts";
import { perform } from "./performing.ts";
import type { Procedure } from "./procedure.ts";
import { screen } from "./screening.ts";
import { loadSteps } from "./steps.ts";
import { findRun, optionsOf, type Reason, updateRun } from "./store.ts";
import { think } from "./thinking.ts";

/** How far other servers' view of a streaming answer may lag. This server's readers get it from memory. */
const CHECKPOINT_MS = 2 * SECOND;

/** Takes a run as far as it can go now: to its end, a review, or the pause before a retry. */
export const advanceRun = (attempts: Map<string, Attempt>, procedures: readonly Procedure[]) =>
  job<string>({
    ...ADVANCE_RUN,
    maxAttempts: 4,
    async run(jobRun, id) {
      const { services, actor, signal } = jobRun;
      const wants = ({ type }: { type: string }) => type === "run.ended";
      await services.feed.subscribe({ wants, signal }, async (subscription, listen) => {
        listen([runTopic(id)]);
        const run = await services.write(actor, (change) => claim(change, id));
        if (!run) return;
        const attempt = new Attempt(jobRun, run, await loadSteps(services.view(actor), id));
        attempts.set(id, attempt);
        const watching = watch(attempt, subscription);
        try {
          await takeSteps(attempt, procedures).catch((error) => settle(attempt, error));
        } catch (error) {
          if (!(error instanceof Superseded)) throw error;
        } finally {
          attempts.delete(id);
          subscription.end();
          await watching;
        }
      });
    },
    async giveUp(change, id) {
      const run = await findRun(change.db, id);
      if (run?.ended_at !== null) return;
      await endRun(change, run, {
        reason: "fault",
        error: "The server could not finish this. Its log has the details. Ask again.",
      });
    },
  });

async function claim({ db }: Change, id: string) {
  const run = await findRun(db, id);
  if (run?.status !== "queued" && run?.status !== "running") return undefined;
  return updateRun(db, id, { status: "running", claim: run.claim + 1, text: "", waiting_for: null });
}

async function takeSteps(attempt: Attempt, procedures: readonly Procedure[]) {
  if (attempt.run.depth > MAX_CAUSAL_DEPTH) {
    throw new RunFailure(
      "depth",
      `This is the end of a chain of ${MAX_CAUSAL_DEPTH} automations and runs, which looks like a loop, so it was not started.`,
    );
  }
  const { procedure } = optionsOf(attempt.run);
  if (procedure) {
    const known = procedures.find(({ name }) => name === attempt.run.trigger);
    if (!known) throw new RunFailure("fault", "A newer server started this, and this one cannot go on with it.");
    return perform(attempt, known, procedure.input);
  }
  for (let goesOn = true; goesOn; ) {
    const context = await attempt.context();
    const call = attempt.steps.find(({ state }) => state === "pending" || state === "started" || state === "waiting");
    goesOn = call
      ? await callTool(attempt, context, call)
      : (await screen(attempt, context)) && (await think(attempt, context));
  }
}

/** Any other error is ours or the database's, and the job queue tries again. */
async function settle(attempt: Attempt, error: unknown) {
  if (attempt.stop.signal.aborted) return attempt.write((change) => attempt.release(change));
  if (!(error instanceof RunFailure || error instanceof BusError)) throw error;
  await attempt.write((change, run) => endRun(change, run, { reason: reasonOf(error), error: error.message }));
}

function reasonOf(error: RunFailure | BusError): Reason {
  if (error instanceof RunFailure) return error.reason;
  if (error instanceof ModelFailure) return "model";
  return error instanceof BudgetSpent ? "budget" : "refused";
}

/** Saves the draft now and then, and cuts the attempt off when the run ends or the server stops. */
async function watch(attempt: Attempt, subscription: Subscription) {
  let saved = "";
  // On the same beat for every run, so that their drafts share one commit.
  while ((await subscription.next(CHECKPOINT_MS - (Date.now() % CHECKPOINT_MS))) === "timeout") {
    if (attempt.draft === saved) continue;
    saved = attempt.draft;
    await attempt
      .write(({ db }, { id }) => updateRun(db, id, { text: attempt.shownDraft }))
      .catch((error) => error instanceof Superseded && attempt.stop.abort());
  }
  attempt.stop.abort();
}
