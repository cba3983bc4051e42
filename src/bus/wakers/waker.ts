import type { z } from "zod";
import type { MessageRow } from "#bus/conversations";
import type { AgentType } from "#bus/members";
import type { ReviewRow } from "#bus/reviews";
import type { TaskRow } from "#bus/tasks";
import type { Actor } from "#kernel";
import type { TaskNews } from "#kernel/envelope";
import type { Services } from "#runtime";

/** `mail` is any direct message but a request. Only people hear of reviews. */
export const TOPICS = ["request", "mail", "task", "review", "test"] as const;
export type Topic = (typeof TOPICS)[number];

/** One thing that a member is told of. */
export interface Wake {
  /** The same on every attempt. */
  id: string;
  topic: Topic;
  member: string;
  from: string;
  createdAt: number;
  message?: (MessageRow & { subject: string | null }) | undefined;
  /** Beside a message, this is the task that its mention made. */
  task?: (TaskRow & { news: TaskNews }) | undefined;
  review?: ReviewRow | undefined;
}

export interface WakerCall<Options> {
  /** Of this waker, among a member's several. */
  id: string;
  options: Options;
  services: Services;
  /** The woken member, carrying the cause of what woke it. */
  actor: Actor;
  /** Aborts after 30 s. Longer work is a job, which `poll` follows. */
  signal: AbortSignal;
}

/** `progress` is every line so far. */
export type JobReport = { progress?: readonly string[] | undefined } & (
  | { state: "running" }
  | { state: "replied"; text: string }
  | { state: "failed"; reason: string }
);

/**
 * A way to tell a member that something waits. A kind only makes the call: queueing, retries, delivery states and
 * the fall back to the inbox are the same for all. Its calls run outside any transaction, and fail with `WakeError`.
 */
export interface Waker<Options = unknown> {
  kind: string;
  hears: readonly Topic[];
  /** Stored sealed. A field's `title` labels it in forms, and one marked `writeOnly` is never shown again. */
  options: z.ZodType<Options> & Pick<z.ZodObject, "shape">;
  /** Present if an administrator may choose this kind. */
  offer?: { label: string; note: string } | undefined;
  /** An agent of this type is given this waker, with default options, when it is registered. */
  agentType?: AgentType;
  /** The pause before each further attempt. */
  retryDelaysMs: readonly number[];
  /** Whether a call may be made again when the first may have arrived. */
  isRepeatable: boolean;
  /** For a call that costs something: a reply, note or error that the member has read by then makes none. */
  skipsSeenMail?: boolean;
  /** If set, `wake` is given everything that is due, this long after the first. Otherwise it is given one at a time. */
  mergeWithinMs?: number;
  /** Wakers that name the same quota share it. */
  quotas?(options: Options): { name: string; perHour: number }[];
  /** When to look again, if now is not a time to call. */
  quietUntil?(options: Options, now: number): number | undefined;
  /** Resolves when the other side has accepted, to its reference for this delivery if it has one. */
  wake(wakes: readonly [Wake, ...Wake[]], call: WakerCall<Options>): Promise<string | undefined>;
  /** Makes each request's wake a job, which is followed until it ends. Without this, a wake is a nudge. */
  poll?(job: { ref: string; wake: Wake; count: number }, call: WakerCall<Options>): Promise<JobReport>;
  /** The first pause between polls. Later ones grow. */
  pollEveryMs?: number;
}

export const defineWaker = <Options>(waker: Waker<Options>) => waker;

/**
 * - `transient`: not accepted, but it may be later
 * - `unknown`: it may have been accepted
 * - `permanent`: it will not be accepted
 * - `gone`: the other side wants no more, so this waker is removed
 */
export type Failure = "transient" | "unknown" | "permanent" | "gone";

/** The sender is shown the message, so it holds no address or secret. It reads as a clause: "it answered HTTP 503". */
export class WakeError extends Error {
  readonly failure: Failure;
  readonly retryAfterMs: number | undefined;

  constructor(failure: Failure, reason: string, retryAfterMs?: number) {
    super(reason);
    this.failure = failure;
    this.retryAfterMs = retryAfterMs;
  }
}
