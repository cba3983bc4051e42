import type { Settings } from "#kernel";
import { ADMINS, type Change, hook, memberTopic, type View } from "#runtime";
import { resourceOf, whyClientIsRetired, whyOAuthIsClosed } from "./policy.ts";
import { findClient } from "./static-clients.ts";
import { type ClientRow, type GrantRow, wordsIn } from "./store.ts";

/** Undefined while a grant works. One that today's settings do not allow is kept, and works again when they do. */
export function whyGrantIsSuspended(
  settings: Settings,
  { agent, resource }: Pick<GrantRow, "agent" | "resource">,
  client: Pick<ClientRow, "id" | "kind" | "redirect_uris" | "agents">,
): string | undefined {
  if (resource !== resourceOf(settings)) return `it was made for ${resource}, and PUBLIC_URL has changed since`;
  if (client.kind === "static" && !wordsIn(client.agents).includes(agent)) {
    return `the client ${client.id} no longer lists ${agent}`;
  }
  return whyClientIsRetired(settings, client);
}

/** The grants that were redeemed and have not expired, newest first. */
export async function standingGrants({ db, now, settings }: View) {
  const rows = await db
    .selectFrom("oauth_grants")
    .selectAll()
    .where("refreshed_at", "is not", null)
    .where("expires_at", ">", now)
    .orderBy("created_at", "desc")
    .execute();
  const grants = [];
  for (const row of rows) {
    const client = await findClient(db, row.client_id);
    if (!client) continue;
    grants.push({
      ...row,
      client,
      suspended: whyOAuthIsClosed(settings) ?? whyGrantIsSuspended(settings, row, client),
    });
  }
  return grants;
}

/** Whatever that connection set up to receive its agent's mail should end with it. */
export const grantEnded = hook<GrantRow>("grant ended");

export async function endGrants(
  change: Change,
  [column, value]: ["id" | "agent" | "client_id", string],
  reason: string,
): Promise<GrantRow[]> {
  const ended = await change.db.deleteFrom("oauth_grants").where(column, "=", value).returningAll().execute();
  for (const grant of ended.filter(({ refreshed_at }) => refreshed_at !== null)) {
    const { id, agent } = grant;
    change.emit("grant.revoked", { subject: id, audience: [ADMINS, memberTopic(agent)], data: { agent, reason } });
    await change.trigger(grantEnded, grant);
  }
  return ended;
}

/** A subscription is pushed to without a token being checked, so it would outlast its agent's last working grant. */
export async function cutOffSuspended(change: Change): Promise<void> {
  const grants = await standingGrants(change);
  const connected = new Set(grants.filter(({ suspended }) => !suspended).map(({ agent }) => agent));
  for (const grant of grants) if (!connected.has(grant.agent)) await change.trigger(grantEnded, grant);
}
