import { activeMembers, enrolAgent, findMember, type MemberRow } from "#bus/members";
import { unknownName } from "#kernel";
import type { Change } from "#runtime";
import type { Db } from "#storage";
import { profileOf } from "#workspace/models";

/** The hosted agent that exists once a model is set. */
export const ASSISTANT = "ai";

interface HostedAgentRow {
  name: string;
  /** Who may change it, besides an administrator. */
  owner: string | null;
  instructions: string;
  /** JSON of tool names. Null for all that the member it acts for may use. */
  tools: string | null;
  /** JSON of collection ids. */
  collections: string;
  max_steps: number;
  max_cost_usd: number;
  version: number;
  updated_at: number;
}

declare module "#storage" {
  interface Tables {
    hosted_agents: HostedAgentRow;
  }
}

export type AgentSettings = Omit<HostedAgentRow, "tools" | "collections" | "updated_at"> & {
  tools: string[] | null;
  collections: string[];
};
export type HostedAgent = AgentSettings & { member: MemberRow; updated_at: number };

export const DEFAULTS = {
  owner: null,
  instructions: "",
  tools: null,
  collections: [],
  max_steps: 16,
  max_cost_usd: 1,
  version: 1,
} satisfies Omit<AgentSettings, "name">;

/** Undefined once it is revoked. */
export async function findHostedAgent(db: Db, name: string): Promise<HostedAgent | undefined> {
  const member = await findMember(db, name);
  if (member?.type !== "hosted" || member.revoked_at !== null) return undefined;
  const row = await db.selectFrom("hosted_agents").selectAll().where("name", "=", name).executeTakeFirst();
  return row && { ...row, member, tools: JSON.parse(row.tools ?? "null"), collections: JSON.parse(row.collections) };
}

export const hostedNames = async (db: Db) =>
  (await activeMembers(db)).filter(({ type }) => type === "hosted").map(({ name }) => name);

export async function requireHostedAgent(db: Db, name: string): Promise<HostedAgent> {
  const agent = await findHostedAgent(db, name);
  if (agent) return agent;
  const advice =
    name === ASSISTANT ? "It exists once an administrator sets a model under Settings, Models." : undefined;
  throw unknownName("hosted agent", name, await hostedNames(db), advice);
}

export async function saveSettings(
  { db, now }: Change,
  { tools, collections, ...settings }: AgentSettings,
): Promise<void> {
  const row = {
    ...settings,
    tools: tools && JSON.stringify(tools),
    collections: JSON.stringify(collections),
    updated_at: now,
  };
  await db
    .insertInto("hosted_agents")
    .values(row)
    .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
    .execute();
}

/** A name that is taken, or that an administrator revoked, is left alone. */
export async function ensureAssistant(change: Change): Promise<void> {
  if (change.settings.OWNER_NAME === ASSISTANT || (await findMember(change.db, ASSISTANT))) return;
  if (!(await profileOf(change, "orchestrator"))) return;
  await enrolAgent(change, { name: ASSISTANT, type: "hosted", description: "The workspace's assistant" });
  await saveSettings(change, { ...DEFAULTS, name: ASSISTANT });
}
