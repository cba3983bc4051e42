import type { ModelRequest } from "#assistant/completions";
import type { Actor } from "#kernel";
import type { Change, JobRun, Result, Services } from "#runtime";
import type { Bounds } from "./authority.ts";
import { startRun } from "./lifecycle.ts";
import type { RunSpec } from "./spec.ts";
import { optionsOf, type RunRow } from "./store.ts";

/**
 * A run whose next step is chosen by code, not by a model. It is called from the top whenever a server takes the run
 * up, and each step that is done gives its recorded result at once. So whatever must not change between calls belongs
 * inside a step, results are JSON, and no two steps share a name. Take one step at a time.
 * Catch only a `BusError`, which is recorded like a result: other throws park the run.
 */
export interface Procedure<Input = unknown> {
  /** The trigger of its runs. */
  name: string;
  /** Returns the run's text. A `BusError` or a `RunFailure` ends the run as failed. */
  perform(work: Work, input: Input): Promise<string>;
}

/** What the trace shows of a step's result. */
type Describe<T> = (result: T) => string;

export interface Work {
  services: Services;
  dispatcher: JobRun["dispatcher"];
  /** With its spending up to now, which includes steps that this call has not reached again yet. */
  readonly run: RunRow;
  signal: AbortSignal;
  /** The member that the run acts for, with their rights as they are now. */
  actor(): Promise<Actor>;
  /** Happens at least once, outside any transaction. */
  step<T>(name: string, work: () => Promise<T>, describe?: Describe<T>): Promise<T>;
  /** Happens exactly once, as the member. */
  commit<T>(name: string, work: (change: Change) => Promise<T>, describe?: Describe<T>): Promise<T>;
  /** Calls a tool as the member, and waits if a person must approve. One that reaches outside is called at least once. */
  call(name: string, tool: string, input: object): Promise<Result>;
  /** One model call, with the usual retries. Throws a `ModelFailure` once they are spent. */
  ask(name: string, request: Question | (() => Promise<Question>), describe?: Describe<Answer>): Promise<Answer>;
  /** Runs a hosted agent for the same member, and gives that run once it has ended, however it ended. */
  delegate(name: string, spec: Assignment): Promise<Delegated>;
  /** Starts the run that a later `delegate` of this name waits for, so that several work at once. It is no step. */
  begin(name: string, spec: Assignment): Promise<void>;
}

export type Assignment = Omit<RunSpec, "trigger" | "actsFor" | "subject" | "key" | "cause">;
export type Question = Pick<ModelRequest, "role" | "model" | "messages">;
export interface Answer {
  text: string;
  cost_usd: number;
}
export type Delegated = Pick<RunRow, "id" | "status" | "reason" | "error" | "text" | "cost_usd"> & { ms: number };

/**
 * `app.ts` gives each procedure to `runs`. Whether the actor may start one is for the caller to check. Its
 * bounds hold for its calls and for the runs that it delegates to.
 */
export const startProcedure = <Input>(
  change: Change,
  { name }: Procedure<Input>,
  input: Input,
  spec: Pick<RunSpec, "actsFor" | "agent" | "subject" | "key" | "cause"> & Bounds,
) => startRun(change, { ...spec, trigger: name, procedure: { input } });

/** What a run of this procedure was started with. */
export const inputOf = <Input>(_: Procedure<Input>, run: RunRow) => optionsOf(run).procedure?.input as Input;
