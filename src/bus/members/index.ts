import { defineFeature } from "#runtime";
import { ensureOwner, listMembers, registerAgent, revokeAgent, updateAgent } from "./admin-operations.ts";
import { createKey, listKeys, revokeKey } from "./key-operations.ts";
import { listAgents, setStatus, whoami } from "./operations.ts";
import { createPersonalKey, listPersonalKeys, revokePersonalKey } from "./personal-keys.ts";
import { notePresence } from "./presence.ts";
import { createRateLimit } from "./rate-limit.ts";

export { actorFor, actsForAdmin, authenticateKey, commandLineCredential, credentialFor } from "./credentials.ts";
export { agentEnrolled, enrol, enrolAgent, keyRevoked, memberRevoked, revoke } from "./enrolment.ts";
export { activeKeys, namesIn } from "./keys.ts";
export { memberResumed, setPaused } from "./pausing.ts";
export { memberSeen, PRESENCE_STEP_MS } from "./presence.ts";
export { AGENT_TYPES, AgentType, Description, Member, Presence, presentMember, presentPresence } from "./schema.ts";
export { activeMembers, findMember, type MemberRow, requireAgent, requireMember, updateMember } from "./store.ts";

export function members() {
  const rateLimit = createRateLimit();
  return defineFeature({
    operations: [
      whoami,
      listAgents,
      setStatus,
      ensureOwner,
      registerAgent,
      updateAgent,
      revokeAgent,
      listMembers,
      createKey,
      listKeys,
      revokeKey,
      createPersonalKey,
      listPersonalKeys,
      revokePersonalKey,
    ],
    async gate(call) {
      await rateLimit(call);
      await notePresence(call);
    },
  });
}
