import { type Actor, forbidden, invalid, MINUTE, newId, SERVER } from "#kernel";
import { type Change, type Services, withLockout } from "#runtime";
import type { Db } from "#storage";
import { oauthAgents } from "./agents.ts";
import { type Authorization, callbackUrl } from "./authorization.ts";
import { PAIRING_MINUTES, spendPairingCode } from "./pairing.ts";
import { resourceOf } from "./policy.ts";
import { type ClientRow, wordsIn } from "./store.ts";
import { issueToken } from "./tokens.ts";

const CODE_LIFETIME_MS = 5 * MINUTE;

/** Whom a person may let this client act as. */
export async function agentsOpenTo(db: Db, client: ClientRow): Promise<string[]> {
  return client.kind === "static" ? wordsIn(client.agents) : (await oauthAgents(db)).map(({ name }) => name);
}

/** Returns the client's callback, with its authorization code. */
async function grantAccess(change: Change, authorization: Authorization, agent: string): Promise<string> {
  const { db, now, settings } = change;
  const { client, redirect_uri, code_challenge } = authorization;
  const open = await agentsOpenTo(db, client);
  if (!open.includes(agent)) {
    throw invalid(`This client may act as ${open.join(", ") || "no agent"}, and not as the agent that you chose.`);
  }
  const id = newId("grt");
  await db
    .insertInto("oauth_grants")
    .values({
      id,
      agent,
      client_id: client.id,
      redirect_uri,
      resource: resourceOf(settings),
      code_challenge,
      expires_at: now + CODE_LIFETIME_MS,
      created_at: now,
    })
    .execute();
  return callbackUrl(settings, authorization, { code: await issueToken(change, id, "code", CODE_LIFETIME_MS) });
}

/** A right code for an agent that the client may not act as is neither spent nor counted as a guess. */
export async function consentWithCode(services: Services, authorization: Authorization, code: string, address: string) {
  const byAddress = { key: `consent from ${address}`, failures: 5 };
  const byAnyone = { key: "consent", failures: 50 };
  const callback = await withLockout(services, [byAddress, byAnyone], () =>
    services.write(SERVER, async (change) => {
      const agent = await spendPairingCode(change, code);
      return agent && grantAccess(change, authorization, agent);
    }),
  );
  if (callback) return callback;
  throw forbidden(`That code is wrong, used or expired. A code works once, for ${PAIRING_MINUTES} minutes.`);
}

/** There is nothing to guess here, so no lockout applies: strangers' guesses cannot keep an administrator out. */
export function consentAsAdmin(services: Services, authorization: Authorization, agent: string, actor?: Actor) {
  if (!actor?.isPerson || !actor.isAdmin) {
    throw forbidden("Only a signed-in administrator can connect without a code. Sign in, or type a pairing code.");
  }
  return services.write(actor, (change) => grantAccess(change, authorization, agent));
}
