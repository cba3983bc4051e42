import { complete, ModelFailure } from "#assistant/completions";
import type { Spending } from "#assistant/usage";
import { SERVER } from "#kernel";
import type { Attempt } from "./attempt.ts";
import { actorOfProcedure } from "./authority.ts";
import { endRun, startRun } from "./lifecycle.ts";
import type { Answer, Delegated, Procedure, Question, Work } from "./procedure.ts";
import type { Step } from "./steps.ts";
import { causeOf, findRunByKey } from "./store.ts";
import { retryOrFail } from "./thinking.ts";

/** The run goes on when the job queue next takes it up. */
class Parked extends Error {}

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
    this.#once(name, async (ms) => {
      const result = await work();
      await this.#attempt.add([{ kind: "work", name, state: "ok", result, output: describe?.(result), ms: ms() }]);
      return result;
    });

  commit: Work["commit"] = (name, work, describe) =>
    this.#once(name, (ms) =>
      this.#attempt.write(async (change, run) => {
        const result = await work({ ...change, actor: await actorOfProcedure(change.db, run) });
        const step = { kind: "work", name, state: "ok", result, output: describe?.(result), ms: ms() } as const;
        await this.#attempt.record(change, this.#attempt.numbered([step]));
        return result;
      }),
    );

  ask: Work["ask"] = async (name, question, describe = ({ text }) => text) => {
    const outcome = await this.#once(name, async (ms) =>
      this.#callModel(name, typeof question === "function" ? await question() : question, ms, describe),
    );
    if ("failure" in outcome) throw new ModelFailure(outcome.failure, outcome.message);
    return outcome;
  };

  delegate: Work["delegate"] = (name, spec) =>
    this.#once(name, async (): Promise<Delegated> => {
      const { id: parent, trigger, member: actsFor } = this.run;
      const key = `${parent} ${name}`;
      const child = await findRunByKey(this.services.db, key);
      if (!child) {
        const lineage = { trigger, actsFor, key, parent, subject: parent, cause: causeOf(this.run) };
        await this.#attempt.write((change) => startRun(change, { ...spec, ...lineage }));
      }
      // Its end schedules this run again.
      if (!child?.ended_at) throw new Parked();

      const { id, status, reason, error, text, cost_usd, input_tokens, output_tokens } = child;
      const result = { id, status, reason, error, text, cost_usd };
      const measured = { cost_usd, input_tokens, output_tokens, ms: child.ended_at - child.created_at };
      const state = status === "done" ? "ok" : "error";
      await this.#attempt.add([{ kind: "run", name, state, result, input: id, output: error ?? text, ...measured }]);
      return result;
    });

  async #once<T>(name: string, take: (ms: () => number) => Promise<T>): Promise<T> {
    const done = this.#done.get(name);
    if (done) return done.result as T;
    this.signal.throwIfAborted();
    const startedAt = performance.now();
    return take(() => performance.now() - startedAt);
  }

  async #callModel(name: string, question: Question, ms: () => number, describe: (answer: Answer) => string) {
    const { trigger, member, agent } = this.run;
    await this.actor();
    let spent: Partial<Spending> = {};
    const outcome = await complete(this.services, {
      ...question,
      account: { context: trigger, member, agent: agent === SERVER.name ? undefined : agent },
      signal: this.signal,
      onSpent: (spending) => {
        spent = spending;
      },
    }).catch((error) => (error instanceof ModelFailure ? error : Promise.reject(error)));
    const step = { ...spent, kind: "model", name, ms: ms() } as const;

    if (!(outcome instanceof ModelFailure)) {
      const result: Answer = { text: outcome.text, cost_usd: outcome.cost_usd };
      await this.#attempt.add([{ ...step, state: "ok", result, output: describe(result) }]);
      return result;
    }
    // The same prompt would be just as much too long the next time.
    if (outcome.kind !== "overfull" && this.#attempt.retryDelayMs(outcome) !== undefined) {
      await retryOrFail(this.#attempt, outcome, step);
      throw new Parked();
    }
    const result = { failure: outcome.kind, message: outcome.message };
    await this.#attempt.add([{ ...step, state: "error", result, output: outcome.message }]);
    return result;
  }
}
