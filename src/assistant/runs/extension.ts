import type { HostedAgent } from "#assistant/agents";
import type { UserPart } from "#assistant/completions";
import type { MessageRow } from "#bus/conversations";
import type { Actor } from "#kernel";
import type { Operation, Services } from "#runtime";
import type { RunOptions } from "./spec.ts";
import type { Redact } from "./steps.ts";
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
  /** Adds a line to the trace. The model is not shown it. */
  note(about: string, text: string): Promise<void>;
}

/** How a later feature takes part in every run. `app.ts` lists them. All are called outside any transaction. */
export interface RunExtension {
  /** Before the first model call, with the text that the run is to act on. Throw `RunFailure` to refuse it. */
  before?(context: RunContext, request: string): Promise<void>;
  /** A section of the system prompt. */
  instruct?(context: RunContext): Promise<string | undefined>;
  /** What comes with a message of the conversation, such as its files. */
  attach?(context: RunContext, message: MessageRow): Promise<UserPart[]>;
  /** Tools that the provider runs itself, in its own format. */
  providerTools?(context: RunContext): Promise<object[]>;
  /** Before an answer is delivered. Throw `RunFailure` to withhold it. */
  after?(context: RunContext, answer: string): Promise<void>;
  /** What takes secrets out of the trace, the streamed text and the answer. Asked again for each step. */
  redactor?(services: Services, run: RunRow): Promise<Redact>;
}

/** Ends a run. Its message goes to whoever asked. */
export class RunFailure extends Error {
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}
