import { AGENT_TYPES, activeMembers, type MemberRow, requireAgent } from "#bus/members";
import { invalid } from "#kernel";
import type { Db } from "#storage";

const usesOAuth = ({ type }: Pick<MemberRow, "type">) => type !== "person" && AGENT_TYPES[type] === "oauth";

export const oauthAgents = async (db: Db) => (await activeMembers(db)).filter(usesOAuth);

export async function requireOAuthAgent(db: Db, name: string): Promise<MemberRow> {
  const agent = await requireAgent(db, name);
  if (usesOAuth(agent)) return agent;
  const types = Object.entries(AGENT_TYPES).flatMap(([type, connects]) => (connects === "oauth" ? [type] : []));
  throw invalid(
    `${name} is of type ${agent.type}, which does not use OAuth. Name an agent of type ${types.join(", ")}.`,
  );
}
