import type { MessageRow } from "#bus/conversations";
import type { Cause } from "#kernel";

/** How a run goes about its work. It is stored as JSON. */
export interface RunOptions {
  /** The request. It follows the conversation, if there is one. Fence whatever in it came from outside. */
  prompt?: string | undefined;
  /** Narrows the agent's tools. Default: `all` of them, but none in an untrusted run. */
  tools?: readonly string[] | "all" | undefined;
  /** In place of the orchestrator's model, at its endpoint. */
  model?: string | null | undefined;
  /** The outcome will be seen by members who are not known, so nothing private is read. */
  isShared?: boolean | undefined;
  /** The conversation that the outcome will reach, if that is not the run's own. */
  audienceThread?: string | undefined;
  /** Ids of collections to work from, besides the agent's own. */
  collections?: readonly string[] | undefined;
  /** It is given `collections` alone: not the agent's own, and no memories. */
  isGrounded?: boolean | undefined;
  /** Only tools that read are called. Any other call is checked and recorded, and goes no further. */
  isDry?: boolean | undefined;
  /** Further tools, by name and description, that do nothing but stand in the trace. */
  signals?: Readonly<Record<string, string>> | undefined;
  /** Lowers the agent's limit on model calls. */
  maxSteps?: number | undefined;
  /** No model call is made that is expected to take the run past this. */
  allowanceUsd?: number | undefined;
  /** Ids of the items that the member has open beside the conversation. */
  inView?: readonly string[] | undefined;
  /** Set if the run is of the procedure that its trigger names. */
  procedure?: { input: unknown } | undefined;
}

export interface RunSpec extends RunOptions {
  /** What started it, such as `mail`, `mention` or `task`. Usage is reported by it. */
  trigger: string;
  /** The member whose rights it has, and who owns what it makes. */
  actsFor: string;
  /** Default: the assistant, or for a procedure the server. */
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
  cause?: Cause | undefined;
}
