import type { Actor } from "#kernel";
import type { Services, Session, View } from "./context.ts";
import type { Reaction } from "./hooks.ts";
import type { Job } from "./jobs/job.ts";
import type { Operation } from "./operations/define.ts";

export interface Call {
  operation: Operation;
  actor: Actor;
  services: Services;
}

/** All that a feature folder gives the server. `app.ts` lists them. */
export interface Feature {
  operations?: readonly Operation[];
  /** Tools that exist as data, all in the `assistant` toolset. They are read afresh, so every server has the same. */
  addedTools?(services: Services): Promise<readonly Operation[]>;
  jobs?: readonly Job[];
  reactions?: readonly Reaction[];
  /** Runs before every call on every surface, and refuses one by throwing. */
  gate?(call: Call): Promise<void> | void;
  /** Runs once the input is read, unless the call is a repeat of one that is done. It refuses by throwing. */
  permit?(session: Session, operation: Operation, input: unknown): Promise<void> | undefined;
  /** Fields added to every result. */
  trailer?(view: View): Promise<object>;
  /** Runs when a server starts, but not for a one-off command. */
  start?(services: Services): Promise<void> | void;
}

/** Keeps each operation's exact type, from which clients are typed. */
export const defineFeature = <const F extends Feature>(feature: F): F => feature;
