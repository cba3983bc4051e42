import type { RunOptions } from "#assistant/runs";
import type { View } from "#runtime";
import { type Db, type Flag, prepared } from "#storage";

/** Its owner switches it `off`. The server has it `paused`, until a person decides. */
export const STATES = ["on", "off", "paused"] as const;

export const ACTION_TYPES = [
  "run_agent",
  "run_tool",
  "send_message",
  "assign_task",
  "add_to_collection",
  "log",
] as const;
export type ActionType = (typeof ACTION_TYPES)[number];

export interface AutomationRow {
  id: string;
  seq: number;
  name: string;
  /** Whose rights it has. */
  owner: string;
  state: (typeof STATES)[number];
  trigger_type: string;
  /** JSON. */
  trigger_config: string;
  trigger_key: string | null;
  trigger_summary: string;
  sealed_secrets: string | null;
  /** When a trigger that goes by the clock is next due. Null unless it is on. */
  due_at: number | null;
  /** Where the event log stood when it was last switched on or given another trigger. */
  armed_seq: number;
  action_type: ActionType;
  /** JSON. */
  action_config: string;
  /** In a row. */
  failures: number;
  created_at: number;
  updated_at: number;
}

export const STATUSES = ["queued", "running", "waiting", "ok", "error", "blocked", "rejected", "skipped"] as const;

/** One time that an automation fired: a line of its log, and until it ends the work still to do. */
export interface FiringRow {
  seq: number;
  id: string;
  automation_id: string;
  key: string | null;
  about: string;
  status: (typeof STATUSES)[number];
  is_trial: Flag;
  depth: number;
  untrusted: Flag;
  /** Set while it is in the queue. While its action is performed, this is the end of the lease. */
  due_at: number | null;
  run_id: string | null;
  /** The approval that its tool call waits for. */
  review_id: string | null;
  created_at: number;
  ended_at: number | null;
  /** A run's answer, what was done, or why nothing was. */
  outcome: string;
  /** JSON of a tool's result. */
  result: string | null;
  /** JSON. */
  extras: string;
  /** JSON. */
  payload: string;
}

/** What a trigger adds to one firing besides its payload. */
export interface Extras {
  /** For a hosted agent, in place of the payload as JSON. Fence whatever in it came from outside. */
  prompt?: string | undefined;
  /** For a hosted agent's run. Collections are added to the action's own. */
  run?: Pick<RunOptions, "collections" | "isShared"> | undefined;
  /** The id of the workspace item that it is about. */
  item?: string | undefined;
}

declare module "#storage" {
  interface Tables {
    automations: AutomationRow;
    firings: FiringRow;
  }
}

const automationById = prepared((db, p: { id: string }) =>
  db.selectFrom("automations").selectAll().where("id", "=", p.id),
);
const firingById = prepared((db, p: { id: string }) => db.selectFrom("firings").selectAll().where("id", "=", p.id));
const firingByKey = prepared((db, p: { id: string; key: string }) =>
  db.selectFrom("firings").selectAll().where("automation_id", "=", p.id).where("key", "=", p.key),
);

/** Whoever is asking. An operation loads them through access.ts. */
export const findAutomation = async (db: Db, id: string) => (await automationById(db, { id })).at(0);
export const findFiring = async (db: Db, id: string) => (await firingById(db, { id })).at(0);
export const findFiringByKey = async (db: Db, id: string, key: string) => (await firingByKey(db, { id, key })).at(0);

/** Those with a trigger of this type that are switched on. */
export const armed = (db: Db, type: string) =>
  db.selectFrom("automations").where("trigger_type", "=", type).where("state", "=", "on");

export const firingsOf = (db: Db, id: string) => db.selectFrom("firings").where("automation_id", "=", id);

export const updateAutomationRow = (db: Db, id: string, values: Partial<AutomationRow>) =>
  db.updateTable("automations").set(values).where("id", "=", id).returningAll().executeTakeFirstOrThrow();

export const updateFiring = (db: Db, id: string, values: Partial<FiringRow>) =>
  db.updateTable("firings").set(values).where("id", "=", id).returningAll().executeTakeFirstOrThrow();

interface StoredExtras extends Extras {
  /** Its trigger gave it an ending, and no action was meant. */
  isOnlyLogged?: boolean;
  /** Who is owed its run's answer. */
  reportTo?: string;
  /** That answer, once a tool's policy has held it up. */
  answer?: string;
}

export const extrasOf = ({ extras }: FiringRow): StoredExtras => JSON.parse(extras);

export const secretsOf = (
  { sealer }: Pick<View, "sealer">,
  { sealed_secrets }: AutomationRow,
): Record<string, string> => (sealed_secrets === null ? {} : JSON.parse(sealer.unseal(sealed_secrets)));
