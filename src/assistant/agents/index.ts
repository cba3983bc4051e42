import { SERVER } from "#kernel";
import { defineFeature, on } from "#runtime";
import { profileChanged } from "#workspace/models";
import { createAgent, deleteHostedAgent, getHostedAgent, listHostedAgents, updateHostedAgent } from "./operations.ts";
import { ensureAssistant } from "./store.ts";

export { ASSISTANT, ensureAssistant, findHostedAgent, type HostedAgent, requireHostedAgent } from "./store.ts";

export const hostedAgents = defineFeature({
  operations: [createAgent, getHostedAgent, listHostedAgents, updateHostedAgent, deleteHostedAgent],
  reactions: [on(profileChanged, ensureAssistant)],
  start: ({ write }) => write(SERVER, ensureAssistant),
});
