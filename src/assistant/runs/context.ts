import type { HostedAgent } from "#assistant/agents";
import type { Actor } from "#kernel";
import type { Operation, Services } from "#runtime";
import type { RunOptions } from "./spec.ts";
import type { Reason, RunRow } from "./store.ts";

/** A run as it stands before one of its steps. Rights are read afresh for each. */
export interface RunContext {
  services: Services;
  run: RunRow;
  options: RunOptions;
  agent: HostedAgent;
  /** The member it acts for, without a cookie's powers. Read through this. */
  actor: Actor;
  /** What it may call. */
  tools: ReadonlyMap<string, Operation>;
  /** Aborts when the run or the server is stopped. */
  signal: AbortSignal;
}

/** Ends a run. Its message goes to whoever asked. */
export class RunFailure extends Error {
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}
