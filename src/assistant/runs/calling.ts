import { AwaitingReview, LOAD_TOOLS, policyOf, SPEAKING, WEB_SEARCH } from "#assistant/tools";
import { GET_SECRET } from "#assistant/vault";
import { requireRoom } from "#bus/conversations";
import { asBusError, canonicalName, invalid, renderResult, unknownName } from "#kernel";
import { type Change, isRecord, type Operation, parseInput, type Result } from "#runtime";
import type { Db } from "#storage";
import type { Attempt } from "./attempt.ts";
import { actorIn } from "./authority.ts";
import { type RunContext, RunFailure } from "./context.ts";
import { announce } from "./lifecycle.ts";
import type { Step } from "./steps.ts";
import { updateRun } from "./store.ts";
import { argumentsOf } from "./transcript.ts";

const DRY_RESULT = "This is a dry run, so the call was recorded and not made. Go on as if it had succeeded.";

/** Asking a person would itself leave something behind. */
export const runsDry = async (db: Db, { name, effect, defaultPolicy }: Operation) =>
  effect === "read" && (await policyOf(db, name, defaultPolicy)) !== "ask";

/** Makes one call that the model asked for. Returns whether the attempt goes on. */
export async function callTool(attempt: Attempt, context: RunContext, step: Step): Promise<boolean> {
  // Ending the run, because a model that was merely told this would be free to try again.
  if (step.state === "started") {
    throw new RunFailure(
      "interrupted",
      `The server stopped during a call to ${step.name}, which may or may not have taken effect. It was not repeated. Check, then ask again.`,
    );
  }
  const startedAt = performance.now();
  let outcome: Pick<Step, "state" | "output" | "sentId" | "revealed" | "cost_usd">;
  try {
    outcome = await outcomeOf(attempt, context, step);
  } catch (thrown) {
    if (thrown instanceof AwaitingReview) return waitFor(attempt, step, thrown.reviewId);
    context.signal.throwIfAborted();
    outcome = { state: "error", output: asBusError(thrown).toText() };
  }
  await attempt.save([{ ...step, ...outcome, ms: performance.now() - startedAt }]);
  return true;
}

async function outcomeOf(attempt: Attempt, context: RunContext, step: Step) {
  const { services, tools, options } = context;
  const input = argumentsOf(step);
  if (!input) throw invalid("The arguments were not a JSON object, so nothing was called. Write the call again.");
  if (step.name === LOAD_TOOLS) return { state: "ok", output: "Loaded. Call them now." } as const;
  if (Object.hasOwn(options.signals ?? {}, step.name)) return { state: "ok", output: "Noted." } as const;

  const tool = tools.get(step.name);
  if (!tool) throw unknownName("tool of yours", step.name, [...tools.keys()]);
  if (options.isDry && !(await runsDry(services.db, tool))) {
    parseInput(tool, input);
    return { state: "skipped", output: DRY_RESULT } as const;
  }
  if (tool.effect === "external") await attempt.save([{ ...step, state: "started" }]);
  const { unanswered: _, ...result } = await dispatch(attempt, context, tool, {
    ...input,
    as_agent: undefined,
    idempotency_key: `${context.run.id} ${step.number}`,
  });
  return {
    state: "ok",
    output: renderResult(result) || "Done.",
    sentId: SPEAKING.has(tool.name) ? idOfSent(result) : undefined,
    revealed: tool.name === GET_SECRET ? { name: String(result.name), value: String(result.value) } : undefined,
    cost_usd: tool.name === WEB_SEARCH ? Number(result.cost_usd) : undefined,
  } as const;
}

/** The key makes it safe to repeat a write whose result was lost in a crash. */
async function dispatch(
  { dispatcher }: Attempt,
  context: RunContext,
  { name }: Operation,
  input: Record<string, unknown>,
) {
  const { services, run, agent, signal } = context;
  const isSpeaking = SPEAKING.has(name);
  // The agent is in rooms that the member is not, and must be no way into them.
  if (isSpeaking && typeof input.room === "string") {
    await requireRoom(services.view({ ...context.actor, company: undefined }), canonicalName(input.room));
  }
  const actor = isSpeaking ? actorIn(run, agent.member) : context.actor;
  return dispatcher.call({
    name,
    credential: { actor, delegates: [], hostedAgent: run.agent, runId: run.id },
    input,
    surface: "run",
    hangUp: () => signal,
  });
}

function idOfSent({ message_id, task, plan }: Result) {
  const id = message_id ?? [task, plan].find(isRecord)?.id;
  return typeof id === "string" ? id : undefined;
}

async function waitFor(attempt: Attempt, step: Step, reviewId: string) {
  await attempt.save([{ ...step, state: "waiting" }], (change) => awaitReview(change, attempt, reviewId));
  return false;
}

export async function awaitReview(change: Change, attempt: Attempt, reviewId: string): Promise<void> {
  const isOpen = await change.db.selectFrom("reviews").select("id").where("id", "=", reviewId).executeTakeFirst();
  // A person was quicker than this commit.
  if (!isOpen) return attempt.release(change);
  announce(change, "waiting", await updateRun(change.db, attempt.run.id, { status: "waiting", waiting_for: reviewId }));
}
