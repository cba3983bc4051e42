import type { z } from "zod";
import type { Change, Session, View } from "#runtime";
import type { Occasion } from "./firing.ts";
import type { ActionType, AutomationRow } from "./store.ts";

/** How an automation is stored, so that its trigger finds it again. */
export interface Arming<Config> {
  /** Says when it fires, such as "When todo.created". */
  summary: string;
  /** Default: as given. Leave secrets out of it. */
  config?: Config;
  /** Indexed, as `trigger_key`. */
  key?: string;
  /** Sealed. `secretsOf` reads them. */
  secrets?: Record<string, string>;
  dueAt?: number;
}

/** A kind of trigger. Its feature watches for what it stands for, and calls `fire`. `app.ts` lists them. */
export interface Trigger<Config = unknown> {
  type: string;
  config: z.ZodType<Config>;
  /** Default: all of them. */
  actions?: readonly ActionType[];
  /** Its automations are switched off when their owner stops being an administrator. */
  isForAdmins?: boolean;
  /** Runs when the trigger is saved, and when its automation is switched on again. It refuses by throwing. */
  arm(change: Change, config: Config, before: AutomationRow | undefined): Promise<Arming<Config>>;
  /** What only its owner is shown, such as an address. */
  details?(view: View, automation: AutomationRow): Record<string, string | undefined>;
  /** What "try it" fires with. `given` is the payload that its owner typed, if any. */
  sample(session: Session, automation: AutomationRow, given: Record<string, unknown> | undefined): Promise<Occasion>;
}

export const defineTrigger = <Config>(trigger: Trigger<Config>): Trigger => trigger as Trigger;

/** All kinds, by type. */
export type Triggers = ReadonlyMap<string, Trigger>;
