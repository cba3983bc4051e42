import { type Actor, HOUR, SECOND } from "#kernel";
import type { Change, Services, Session } from "../context.ts";

export interface JobRun {
  services: Services;
  /** For a job that calls operations in a member's name. Each call passes every gate. */
  dispatcher: Session["dispatcher"];
  /** The server, carrying the cause of the change that scheduled the job. */
  actor: Actor;
  /** From 1. A run that died with its server counts. */
  attempt: number;
  /** Aborts when the server is stopping. */
  signal: AbortSignal;
}

/** Work that runs after a commit, at least once: `run` must be safe to repeat. The payload is stored as JSON. */
export interface Job<Payload = unknown> {
  kind: string;
  maxAttempts: number;
  backoffMs(attempt: number): number;
  run(run: JobRun, payload: Payload): Promise<void>;
  /** Runs in the transaction that marks the job as failed for good. */
  giveUp?(change: Change, payload: Payload, reason: string): Promise<void>;
}

export interface Scheduling {
  /** Defaults to now. */
  at?: number;
  /** Waiting jobs of one kind and key merge into one, which runs at the earlier time with the first payload. */
  key?: string;
  /** A server runs one job of a lane at a time, so a slow lane delays no other. Defaults to the job's kind. */
  lane?: string;
  /** It also waits until the event log has gone past this number, whichever process writes to it. */
  afterSeq?: number;
}

/** Thrown by a job that knows better than its backoff when to try again. */
export class RetryLater extends Error {
  readonly delayMs: number;

  constructor(reason: string, delayMs: number) {
    super(reason);
    this.delayMs = delayMs;
  }
}

type Defaulted = "maxAttempts" | "backoffMs";

export const job = <Payload>(
  definition: Omit<Job<Payload>, Defaulted> & Partial<Pick<Job, Defaulted>>,
): Job<Payload> => ({
  maxAttempts: 25,
  backoffMs: (attempt) => Math.min(SECOND * 2 ** (attempt - 1), HOUR),
  ...definition,
});
