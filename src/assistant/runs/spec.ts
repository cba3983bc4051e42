import type { ModelChoice } from "#assistant/completions";
import type { MessageRow } from "#bus/conversations";

/** How a run goes about its work. It is stored as JSON. */
export interface RunOptions extends Partial<ModelChoice> {
  /** The request. It follows the conversation, if there is one. Fence whatever in it came from outside. */
  prompt?: string | undefined;
  /** Added to the agent's own. */
  instructions?: string | undefined;
  /** The id of a skill to follow. */
  skill?: string | undefined;
  /** Ids, read besides the agent's own. */
  collections?: readonly string[] | undefined;
  /** Narrows the agent's tools. Default: `all` of them, but none in an untrusted run. */
  tools?: readonly string[] | "all" | undefined;
  /** Leaves out all context but `instructions`: prompts, the agent's own, the time, collections and memory. */
  isBare?: boolean | undefined;
  /** Calls that do more than read are recorded, and not made. */
  isDry?: boolean | undefined;
  /** The outcome will be seen by members who are not known, so nothing private is read. */
  isShared?: boolean | undefined;
  /** The conversation that the outcome will reach, if that is not the run's own. */
  audienceThread?: string | undefined;
  /** In place of the agent's limits. */
  maxSteps?: number | undefined;
  maxCostUsd?: number | undefined;
  /** In place of the workspace's. */
  timeZone?: string | undefined;
  /** For the feature that started the run. */
  data?: Record<string, unknown> | undefined;
}

export interface RunSpec extends RunOptions {
  /** What started it, such as `mail`, `chat` or `schedule`. Usage is reported by it. */
  trigger: string;
  /** The member whose rights it has, and who owns what it makes. */
  actsFor: string;
  /** Default: the assistant. */
  agent?: string | undefined;
  /** The id of what started it, by which its runs can be listed. */
  subject?: string | undefined;
  /** A second start with the same key gives the first run. */
  key?: string | undefined;
  /** The message to answer. The run reads its conversation up to there, and answers in it. */
  message?: Pick<MessageRow, "id" | "thread_id" | "room"> | undefined;
  /** The task that it works on, and reports to. */
  taskId?: string | undefined;
  /** Default: that of the change. The run is one deeper. */
  cause?: { depth: number; untrusted: boolean } | undefined;
}
