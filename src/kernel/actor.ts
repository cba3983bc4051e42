import { type Cause, DIRECT_CAUSE } from "./cause.ts";

export const TOOLSETS = ["bus", "workspace", "assistant", "automation"] as const;
export type Toolset = (typeof TOOLSETS)[number];

export const VIAS = ["browser", "key", "cli", "server"] as const;
export type Via = (typeof VIAS)[number];

/** Who a call acts as. It comes from the credential alone. */
export interface Actor {
  name: string;
  via: Via;
  /** The member is a person, whatever the credential. Guards ask `isPerson` instead. */
  isHuman: boolean;
  /** True only for a browser's cookie. A person's key, and the CLI, count as an agent in every guard. */
  isPerson: boolean;
  /** An administrator's cookie, the admin secret or the CLI. Never a member's key. */
  isAdmin: boolean;
  toolsets: readonly Toolset[];
  /** From when a call is next recorded as a sign of life. Calls before then write nothing. */
  presenceDueAt: number;
  /** A person stopped this agent: it may read, but not write. */
  isPaused: boolean;
  /** Outside the member's rate limit. */
  isUnmetered?: boolean;
  /** Its events and jobs inherit this. */
  cause: Cause;
  /** Set when others will see what this call reads, as in a room where a hosted agent answers. Nothing private is then found. */
  company?: readonly string[] | undefined;
}

/** What a key, token or cookie resolves to. `as_agent` chooses among `actor` and `delegates`. */
export interface Credential {
  actor: Actor;
  delegates: readonly Actor[];
  /** The hosted agent whose run makes the call. What the call spends on a model counts against its budget. */
  hostedAgent?: string;
  /** The run that makes the call. Work that the call starts stays within its bounds. */
  runId?: string;
}

/** Acts for jobs and start-up. No member can have this name. */
export const SERVER: Actor = {
  name: "(server)",
  via: "server",
  isHuman: false,
  isPerson: false,
  isAdmin: true,
  toolsets: TOOLSETS,
  presenceDueAt: 0,
  isPaused: false,
  cause: DIRECT_CAUSE,
};
