import type { z } from "zod";
import { type Actor, forbidden, type Toolset } from "#kernel";
import type { Change, JobRun, Session, View } from "#runtime";
import type { Ending } from "../firing.ts";
import type { AutomationRow, FiringRow } from "../store.ts";

/** Where a firing stands after its action's turn: ended, or handed to a run, a person or the queue. */
export type Progress =
  | Ending
  | { status: "running"; run_id: string; extras: string }
  | { status: "waiting"; review_id: string; outcome: string }
  | { status: "queued"; due_at: number; outcome?: string };

export interface Performance extends Pick<JobRun, "services" | "dispatcher" | "signal"> {
  automation: AutomationRow;
  firing: FiringRow;
  payload: Record<string, unknown>;
  /** The owner, with the firing's cause. */
  actor: Actor;
  /** An earlier attempt began, and its server died. */
  isRepeat: boolean;
  /** Commits `work` as the owner, together with what it makes of the firing, so that it happens once. */
  settle(work: (change: Change) => Promise<Progress>): Promise<void>;
}

export interface Action<Config = unknown> {
  config: z.ZodType<Config>;
  /** Refuses at saving what could only fail later. The session has the rights that the automation will have. */
  check?(session: Session, config: Config): Promise<unknown>;
  /** Says what it does, such as "run create_todo". */
  describe(config: Config): string;
  /** Whom it wakes in a way that the bus's own cap on a pair does not count. */
  wakes?(config: Config, owner: string): string | undefined;
  /** Ends by calling `settle`, or by throwing. */
  perform(performance: Performance, config: Config): Promise<void>;
}

export const defineAction = <Config>(action: Action<Config>): Action => action as Action;

/** For an action that calls no tool, and so does not pass the dispatcher's own check. */
export function checkToolset({ actor }: View, toolset: Toolset): void {
  if (!actor.toolsets.includes(toolset))
    throw forbidden(
      `This action needs the ${toolset} toolset, which ${actor.name} lacks. Ask an administrator for it.`,
    );
}
