import type { ModelFailure, ModelMessage } from "#assistant/completions";
import type { Spending } from "#assistant/usage";
import type { Revealed } from "#assistant/vault";
import { causeOf, SERVER, wellFormed } from "#kernel";
import type { Change, JobRun, Services } from "#runtime";
import { authorityOf } from "./authority.ts";
import type { RunContext } from "./context.ts";
import { announce, scheduleRun } from "./lifecycle.ts";
import { type Step, saveStep } from "./steps.ts";
import { findRun, optionsOf, type RunRow, updateRun } from "./store.ts";
import { toolsFor } from "./toolbox.ts";

/** The run was stopped, or another server has taken it up. */
export class Superseded extends Error {}

/** One server's turn at a run. Each step is durable before the next begins, so any server can go on from there. */
export class Attempt {
  readonly services: Services;
  readonly dispatcher: JobRun["dispatcher"];
  readonly steps: Step[];
  readonly stop = new AbortController();
  run: RunRow;
  /** What the model is writing now. */
  draft = "";
  /** What comes before the run's own turns. */
  opening: { system: string; history: ModelMessage[] } | undefined;

  constructor({ services, dispatcher }: JobRun, run: RunRow, steps: Step[]) {
    this.services = services;
    this.dispatcher = dispatcher;
    this.run = run;
    this.steps = steps;
  }

  get revealed(): Revealed[] {
    return this.steps.flatMap((step) => step.revealed ?? []);
  }

  /** Nothing streams once the model knows a secret, since half of one cannot be recognised. */
  get shownDraft(): string {
    return this.revealed.length > 0 ? "" : wellFormed(this.draft);
  }

  async context(): Promise<RunContext> {
    const { services, run } = this;
    const { signal } = this.stop;
    signal.throwIfAborted();
    const options = optionsOf(run);
    const { agent, actor } = await authorityOf(services.db, run, options);
    const tools = await toolsFor(services.db, this.dispatcher, { actor, agent, options });
    return { services, run, options, agent, actor, tools, signal };
  }

  /** Commits only while the run is still this attempt's. */
  write<T>(work: (change: Change, current: RunRow) => Promise<T>): Promise<T> {
    return this.services.write(
      { ...SERVER, name: this.run.agent, isAdmin: false, cause: causeOf(this.run) },
      async (change) => {
        const current = await findRun(change.db, this.run.id);
        if (current?.status !== "running" || current.claim !== this.run.claim) throw new Superseded();
        return work(change, current);
      },
    );
  }

  /** The pause before the model is tried again. Undefined if it should not be. */
  retryDelayMs(failure: ModelFailure): number | undefined {
    const retries = this.steps.length - 1 - this.steps.findLastIndex(({ kind }) => kind !== "retry");
    return failure.retryDelayMs(retries);
  }

  numbered(steps: Omit<Step, "number">[]): Step[] {
    return steps.map((step, index) => ({ ...step, number: this.steps.length + index }));
  }

  /** `then` shares their commit. */
  add(steps: Omit<Step, "number">[], then?: (change: Change) => Promise<unknown>): Promise<void> {
    return this.save(this.numbered(steps), then);
  }

  save(steps: Step[], then?: (change: Change) => Promise<unknown>): Promise<void> {
    return this.write(async (change) => {
      await this.record(change, steps);
      await then?.(change);
    });
  }

  /** Belongs inside `write`. */
  async record(change: Change, steps: Step[]): Promise<void> {
    for (const step of steps) this.steps[step.number] = step;
    const total = (field: keyof Spending) => this.steps.reduce((sum, step) => sum + (step[field] ?? 0), 0);
    for (const step of steps) await saveStep(change, this.run.id, step, this.revealed);
    this.run = await updateRun(change.db, this.run.id, {
      steps: this.steps.length,
      input_tokens: total("input_tokens"),
      output_tokens: total("output_tokens"),
      cost_usd: total("cost_usd"),
      text: this.shownDraft,
    });
    announce(change, "stepped", this.run);
  }

  /** Gives the run back to the queue. */
  async release(change: Change, at?: number): Promise<void> {
    scheduleRun(change, await updateRun(change.db, this.run.id, { status: "queued", text: "" }), at);
  }
}
