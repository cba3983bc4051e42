import { AGENT_TYPES } from "../members/agent-types.ts";
import { useAgents } from "../members/roster.ts";

export const useOAuthAgents = () =>
  (useAgents() ?? []).filter(({ type }) => AGENT_TYPES[type].usesOAuth).map(({ name }) => name);
