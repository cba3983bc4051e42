import { useRead } from "../../api/operations.ts";
import { AGENT_TYPES } from "../members/agent-types.ts";
import { useAgents } from "../members/roster.ts";

export const useOAuthAgents = () =>
  (useAgents() ?? []).filter(({ type }) => AGENT_TYPES[type].usesOAuth).map(({ name }) => name);

export const useSetup = (agent: string, enabled = true) =>
  useRead("GET /members/:agent/setup", { agent }, { enabled, changedBy: ["member.via_set", "oauth_client"] });

export const useGrants = (agent: string) => useRead("GET /grants", { agent }, { changedBy: ["grant", "oauth_client"] });
