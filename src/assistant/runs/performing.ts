import { complete, ModelFailure } from "#assistant/completions";
import { AwaitingReview, covers } from "#assistant/tools";
import type { Spending } from "#assistant/usage";
import { BusError, causeOf, type ErrorCode, forbidden, renderResult, SERVER } from "#kernel";
import type { Attempt } from "./attempt.ts";
import { actorOfProcedure } from "./authority.ts";
import { awaitReview } from "./calling.ts";
import { endRun, startRun } from "./lifecycle.ts";
import type { Answer, Delegated, Procedure, Question, Work } from "./procedure.ts";
import type { Step } from "./steps.ts";
import { findRunByKey, optionsOf, updateRun } from "./store.ts";
import { retryOrFail } from "./thinking.ts";

/** The run goes on when the job queue next takes it up. */
class Parked extends Error {}

/** A `BusError` as it is recorded, so that a procedure which catches one takes the same path the next time. */
interface Refusal {
  code: ErrorCode;
  message: string;
  quoted?: string | undefined;
  modelFailure?: ModelFailure["kind"] | undefined;
}

const errorFrom = ({ code, message, quoted, modelFailure }: Refusal) =>
  modelFailure ? new ModelFailure(modelFailure, message) : new BusError(code, message, quoted ? { quoted } : {});

/** What is known of a step before its outcome. */
type Draft = Omit<Step, "number" | "state">;
type Taking<T> = (finished: (result: T, more?: Partial<Step>) => Omit<Step, "number">, draft: Draft) => Promise<T>;

/** Takes a procedure as far as it can go now. */
export async function perform(attempt: Attempt, procedure: Procedure, input: unknown): Promise<void> {
  try {
    const text = await procedure.perform(new Replay(attempt), input);
    await attempt.write((change, run) => endRun(change, run, { text }));
  } catch (error) {
    if (!(error instanceof Parked)) throw error;
  }
}

class Replay implements Work {
  readonly services: Work["services"];
  readonly dispatcher: Work["dispatcher"];
  readonly signal: AbortSignal;
  readonly #attempt: Attempt;
  readonly #done: ReadonlyMap<string, Step>;
  readonly #reached = new Set<string>();

  constructor(attempt: Attempt) {
    this.services = attempt.services;
    this.dispatcher = attempt.dispatcher;
    this.signal = attempt.stop.signal;
    this.#attempt = attempt;
    this.#done = new Map(attempt.steps.filter(({ kind }) => kind !== "retry").map((step) => [step.name, step]));
  }

  get run() {
    return this.#attempt.run;
  }

  actor() {
    return actorOfProcedure(this.services.db, this.run);
  }

  step: Work["step"] = (name, work, describe) =>
    this.#once({ kind: "work", name }, async (finished) => {
      const result = await work();
      await this.#attempt.add([finished(result, { output: describe?.(result) })]);
      return result;
    });

  commit: Work["commit"] = (name, work, describe) =>
    this.#once({ kind: "work", name }, (finished) =>
      this.#attempt.write(async (change, run) => {
        const result = await work({ ...change, actor: await actorOfProcedure(change.db, run) });
        await this.#attempt.record(change, this.#attempt.numbered([finished(result, { output: describe?.(result) })]));
        return result;
      }),
    );

  call: Work["call"] = (name, tool, input) =>
    this.#once({ kind: "tool", name, input: JSON.stringify(input) }, async (finished) => {
      const { id, untrusted } = this.run;
      const { tools = untrusted ? [] : "all" } = optionsOf(this.run);
      if (tools !== "all" && !tools.some((entry) => covers(entry, tool)))
        throw forbidden(`What started this run may not use ${tool}.`);
      const { unanswered: _, ...result } = await this.dispatcher.call({
        name: tool,
        credential: { actor: await this.actor(), delegates: [], runId: id },
        input: { ...input, as_agent: undefined, idempotency_key: `${id} ${name}` },
        surface: "run",
        hangUp: () => this.signal,
      });
      await this.#attempt.add([finished(result, { output: renderResult(result) })]);
      return result;
    });

  ask: Work["ask"] = (name, question, describe = ({ text }) => text) =>
    this.#once<Answer>({ kind: "model", name }, async (finished, draft) => {
      const answer = await this.#complete(typeof question === "function" ? await question() : question, draft);
      await this.#attempt.add([finished(answer, { output: describe(answer) })]);
      return answer;
    });

  delegate: Work["delegate"] = (name, spec) =>
    this.#once<Delegated>({ kind: "run", name }, async (finished) => {
      await this.begin(name, spec);
      const key = this.#keyOf(name);
      // In one commit with the look, so that its end cannot fall between the two.
      const child = await this.#attempt.write(async ({ db }, run) => {
        const found = await findRunByKey(db, key);
        if (found?.ended_at === null) await updateRun(db, run.id, { waiting_for: found.id });
        return found;
      });
      if (!child?.ended_at) throw new Parked();

      const { id, status, reason, error, text, cost_usd, input_tokens, output_tokens } = child;
      const result = { id, status, reason, error, text, cost_usd, ms: child.ended_at - child.created_at };
      const shown = { state: status === "done" ? "ok" : "error", input: id, output: error ?? text } as const;
      await this.#attempt.add([finished(result, { ...shown, cost_usd, input_tokens, output_tokens, ms: result.ms })]);
      return result;
    });

  begin: Work["begin"] = async (name, spec) => {
    const key = this.#keyOf(name);
    if (this.#done.has(name) || (await findRunByKey(this.services.db, key))) return;
    await this.actor();
    const { id: subject, trigger, member: actsFor } = this.run;
    const lineage = { trigger, actsFor, key, subject, cause: causeOf(this.run) };
    const { tools, isShared } = optionsOf(this.run);
    await this.#attempt.write((change) => startRun(change, { tools, isShared, ...spec, ...lineage }));
  };

  #keyOf = (name: string) => `${this.run.id} ${name}`;

  async #once<T>(draft: Draft, take: Taking<T>): Promise<T> {
    if (this.#reached.has(draft.name)) throw new Error(`Two steps of ${this.run.trigger} share a name.`);
    this.#reached.add(draft.name);
    const done = this.#done.get(draft.name);
    if (done?.refusal) throw errorFrom(done.refusal as Refusal);
    if (done) return done.result as T;

    this.signal.throwIfAborted();
    const startedAt = performance.now();
    const timed = () => ({ ...draft, ms: performance.now() - startedAt });
    try {
      return await take((result, more) => ({ ...timed(), state: "ok", result, ...more }), draft);
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof BusError) await this.#parkOrRecord(timed(), error);
      throw error;
    }
  }

  async #parkOrRecord(draft: Draft, error: BusError) {
    const attempt = this.#attempt;
    if (error instanceof AwaitingReview) {
      await attempt.write((change) => awaitReview(change, attempt, error.reviewId));
      throw new Parked();
    }
    const failure = error instanceof ModelFailure ? error : undefined;
    // The same prompt would be just as much too long the next time.
    if (
      draft.kind === "model" &&
      failure &&
      failure.kind !== "overfull" &&
      attempt.retryDelayMs(failure) !== undefined
    ) {
      await retryOrFail(attempt, failure, draft);
      throw new Parked();
    }
    const { code, message, quoted } = error;
    const refusal: Refusal = { code, message, quoted, modelFailure: failure?.kind };
    await attempt.add([{ ...draft, state: "error", refusal, output: quoted ? `${message}\n${quoted}` : message }]);
  }

  /** What it spends goes on the step, also if it then fails. */
  async #complete(question: Question, draft: Draft): Promise<Answer> {
    const { trigger, member, agent } = this.run;
    await this.actor();
    const { text, cost_usd } = await complete(this.services, {
      ...question,
      account: { context: trigger, member, agent: agent === SERVER.name ? undefined : agent },
      signal: this.signal,
      onSpent: (spending: Spending) => Object.assign(draft, spending),
    });
    return { text, cost_usd };
  }
}
