import { actsForAdmin } from "#bus/members";
import { forbidden } from "#kernel";
import type { Operation, Session } from "#runtime";
import { type Db, prepared } from "#storage";
import { type Caller, requireApproval } from "./approvals.ts";
import { callsOut, covers, isBusTool } from "./catalogue.ts";

export const POLICIES = ["on", "ask", "off"] as const;
export type Policy = (typeof POLICIES)[number];

declare module "#storage" {
  interface Tables {
    /** A tool without a row has its default. */
    tool_policies: { tool: string; policy: Policy };
  }
}

const byTool = prepared((db, p: { tool: string }) =>
  db.selectFrom("tool_policies").select("policy").where("tool", "=", p.tool),
);

export const policyOf = async (db: Db, tool: string, byDefault: Policy = "on"): Promise<Policy> =>
  (await byTool(db, { tool }))[0]?.policy ?? byDefault;

export async function allPolicies(db: Db) {
  const rows = await db.selectFrom("tool_policies").selectAll().execute();
  const chosen = new Map(rows.map(({ tool, policy }) => [tool, policy]));
  return {
    chosenFor: [...chosen.keys()],
    of: ({ name, defaultPolicy = "on" }: Operation): Policy => chosen.get(name) ?? defaultPolicy,
  };
}

/** For a tool, or a server's `label__*`, that is deleted: another that takes its name starts afresh. */
export async function forgetPolicies(db: Db, entry: string): Promise<void> {
  const gone = (await allPolicies(db)).chosenFor.filter((tool) => covers(entry, tool));
  if (gone.length > 0) await db.deleteFrom("tool_policies").where("tool", "in", gone).execute();
}

const switchedOff = (tool: string) => forbidden(`${tool} is switched off. Do without it, or ask an administrator.`);

/** For unattended work that does what a tool does without calling it. `input` is what a person would be shown. */
export async function enforcePolicyOf(
  tool: string,
  { services, actor }: Pick<Caller, "services" | "actor">,
  input: object,
): Promise<void> {
  const policy = await policyOf(services.db, tool);
  if (policy === "off") throw switchedOff(tool);
  if (policy === "ask") await requireApproval({ services, actor, surface: "run", upload: undefined }, tool, input);
}

/** People keep what the pages are made of. Outside agents keep the bus toolset, without which they could not even ask. */
export function enforcePolicy(session: Session, operation: Operation, input: unknown): Promise<void> | undefined {
  const isExempt = session.actor.isPerson ? !callsOut(operation) : isBusTool(operation) && session.surface !== "run";
  return isExempt ? undefined : enforce(session, operation, input);
}

async function enforce(session: Session, { name, who, defaultPolicy }: Operation, input: unknown) {
  const { db, actor } = session;
  const isRequest = who === "admin" && !actor.isAdmin;
  if (isRequest && !(await actsForAdmin(session))) throw forbidden(`Only an administrator can use ${name}. Ask one.`);
  const policy = await policyOf(db, name, defaultPolicy);
  if (policy === "off") throw switchedOff(name);
  if ((policy === "ask" && !actor.isPerson) || isRequest) await requireApproval(session, name, input);
}
