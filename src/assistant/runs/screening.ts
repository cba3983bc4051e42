import { ModelFailure } from "#assistant/completions";
import { guardrailsFor, judge, type Violation } from "#assistant/guardrails";
import type { Spending } from "#assistant/usage";
import { findConversation, findMessage } from "#bus/conversations";
import { ADMINS, type Change, memberTopic } from "#runtime";
import type { Attempt } from "./attempt.ts";
import type { RunContext } from "./context.ts";
import { endRun } from "./lifecycle.ts";
import type { RunRow } from "./store.ts";
import { retryOrFail } from "./thinking.ts";

async function requestOf({ services: { db }, run, options }: RunContext): Promise<string> {
  const message = run.message_id === null ? undefined : await findMessage(db, run.message_id);
  const subject = message?.room === null && (await findConversation(db, message.thread_id))?.subject;
  return [subject, message?.text, options.prompt].filter(Boolean).join("\n\n");
}

const record = ({ emit }: Change, { id, member }: RunRow, outcome: string, guardrail: string | null = null) =>
  emit(`guardrail.${outcome}`, { subject: id, audience: [ADMINS, memberTopic(member)], data: { guardrail } });

/** Holds the request to the guardrails, before the orchestrator sees it. Returns whether the attempt goes on. */
export async function screen(attempt: Attempt, context: RunContext): Promise<boolean> {
  const { services, run, signal } = context;
  const isUntrusted = run.untrusted === 1;
  const isDue = attempt.steps.every(({ kind }) => kind === "retry");
  const guardrails = isDue ? await guardrailsFor(services.db, isUntrusted) : [];
  if (guardrails.length === 0) return true;

  const startedAt = performance.now();
  let spent: Partial<Spending> = {};
  const outcome = await judge(services, {
    ...{ guardrails, signal },
    text: await requestOf(context),
    account: { context: "guardrail", member: run.member, agent: run.agent },
    onSpent: (spending) => {
      spent = spending;
    },
  }).catch((error) => (error instanceof ModelFailure ? error : Promise.reject(error)));
  const measured = { ...spent, ms: performance.now() - startedAt };
  const step = { ...measured, kind: "guardrails", name: "Guardrails" } as const;

  if (!(outcome instanceof ModelFailure)) {
    const state = outcome.some(({ guardrail }) => guardrail.action === "block") ? "error" : "ok";
    const lines = outcome.map(({ guardrail, reason }) => `${guardrail.title} (${guardrail.action}): ${reason}`);
    await attempt.add([{ ...step, state, output: lines.join("\n") || "Passed." }], (change) =>
      enforce(change, attempt.run, outcome),
    );
    return state === "ok";
  }
  // A member is let through when the check itself fails. What came from outside never is.
  if (!isUntrusted) {
    await attempt.add([{ ...step, state: "error", output: outcome.message }], async (change) =>
      record(change, run, "error"),
    );
    return true;
  }
  await retryOrFail(attempt, outcome, measured, (change) => {
    record(change, run, "error");
    return endRun(change, attempt.run, {
      reason: "blocked",
      error: `The guardrails could not check this, so it was not run. ${outcome.message}`,
    });
  });
  return false;
}

/** The model's reasons stay in the trace: told to the sender, they would teach how to get past. */
async function enforce(change: Change, run: RunRow, violations: readonly Violation[]) {
  for (const { guardrail } of violations)
    record(change, run, guardrail.action === "block" ? "blocked" : "flagged", guardrail.name);
  const blocking = violations.find(({ guardrail }) => guardrail.action === "block")?.guardrail;
  if (blocking) await endRun(change, run, { reason: "blocked", error: `A guardrail stopped this: ${blocking.title}.` });
}
