import { forbidden } from "#kernel";
import type { Operation, Session } from "#runtime";
import { type Db, prepared } from "#storage";
import { requireApproval } from "./approvals.ts";
import { isBusTool } from "./catalogue.ts";

export const POLICIES = ["on", "ask", "off"] as const;
export type Policy = (typeof POLICIES)[number];

declare module "#storage" {
  interface Tables {
    /** A tool without a row is on. */
    tool_policies: { tool: string; policy: Policy };
  }
}

const byTool = prepared((db, p: { tool: string }) =>
  db.selectFrom("tool_policies").select("policy").where("tool", "=", p.tool),
);

export const policyOf = async (db: Db, tool: string): Promise<Policy> =>
  (await byTool(db, { tool }))[0]?.policy ?? "on";

export async function allPolicies(db: Db): Promise<Map<string, Policy>> {
  const rows = await db.selectFrom("tool_policies").selectAll().execute();
  return new Map(rows.map(({ tool, policy }) => [tool, policy]));
}

/** Binds everyone but a person in a browser. Outside agents keep the bus toolset, without which they could not even ask. */
export function enforcePolicy(session: Session, operation: Operation, input: unknown): Promise<void> | undefined {
  const isExempt = session.actor.isPerson || (isBusTool(operation) && session.surface !== "run");
  return isExempt ? undefined : enforce(session, operation.name, input);
}

async function enforce(session: Session, tool: string, input: unknown) {
  const policy = await policyOf(session.db, tool);
  if (policy === "off") throw forbidden(`An administrator has switched ${tool} off. Do without it, or ask them.`);
  if (policy === "ask") await requireApproval(session, tool, input);
}
