import { type MemberRow, memberRevoked } from "#bus/members";
import { SERVER } from "#kernel";
import { type Change, defineFeature, on } from "#runtime";
import { addOAuthCallback, listOAuthClients, removeOAuthClient, setOAuthClient } from "./client-operations.ts";
import { listGrants, revokeGrant } from "./grant-operations.ts";
import { createPairingCode, describeSetup, enrolKeylessAgent, setVia } from "./setup-operations.ts";
import { cutOffSuspended, endGrants } from "./standing.ts";
import { storedStaticClients } from "./static-clients.ts";
import { GRANT_PRUNING, saveClient, wordsIn } from "./store.ts";

export { type Authorization, beginAuthorization, callbackUrl, resumeAuthorization } from "./authorization.ts";
export { type Clients, createClients } from "./clients.ts";
export { agentsOpenTo, consentAsAdmin, consentWithCode } from "./consent.ts";
export { authenticateToken } from "./credentials.ts";
export { asDescription, type Fields, OAuthError } from "./errors.ts";
export {
  DYNAMIC_CLIENTS_ARE_OFF,
  GRANT_TYPES,
  resourceOf,
  SCOPE,
  SIGNING_ALGORITHMS,
  whyOAuthIsClosed,
} from "./policy.ts";
export { registerClient } from "./registration.ts";
export { grantEnded, standingGrants } from "./standing.ts";
export { exchangeForTokens, isAccessToken, revokeToken } from "./tokens.ts";

/** The name may be registered again, and nothing that let the old agent in may let anyone act as the new one. */
async function forgetAgent(change: Change, { name }: MemberRow) {
  const { db } = change;
  await endGrants(change, ["agent", name], "its agent was revoked");
  await db.deleteFrom("pairing_codes").where("agent", "=", name).execute();
  await db
    .deleteFrom("agent_vias")
    .where((row) => row.or([row("agent", "=", name), row("via", "=", name)]))
    .execute();
  for (const client of await storedStaticClients(db)) {
    const others = wordsIn(client.agents).filter((agent) => agent !== name);
    await saveClient(db, { ...client, agents: others.join(" ") });
  }
}

export const grants = defineFeature({
  operations: [
    enrolKeylessAgent,
    createPairingCode,
    describeSetup,
    setVia,
    listGrants,
    revokeGrant,
    listOAuthClients,
    setOAuthClient,
    addOAuthCallback,
    removeOAuthClient,
  ],
  reactions: [on(memberRevoked, forgetAgent), ...GRANT_PRUNING],
  // Settings change only between runs.
  start: ({ write }) => write(SERVER, cutOffSuspended),
});
