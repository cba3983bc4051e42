import type { Db } from "#storage";
import { oauthAgents } from "./agents.ts";
import type { ClientRow } from "./store.ts";

export const BUILT_IN_CLIENT_ID = "agent-bus";

export const staticClient = (id: string, redirectUris: string[], agents: string[], now: number): ClientRow => ({
  id,
  kind: "static",
  name: null,
  redirect_uris: [...new Set(redirectUris)].join(" "),
  agents: [...new Set(agents)].join(" "),
  jwks_uri: null,
  signing_alg: null,
  is_public: 1,
  updated_at: now,
});

/** For claude.ai's "use your own OAuth client". It serves every agent there, until a stored client takes its id. */
export async function builtInClient(db: Db): Promise<ClientRow> {
  const agents = await oauthAgents(db);
  const names = ["duet", "claude-cloud"].flatMap((type) =>
    agents.filter((agent) => agent.type === type).map(({ name }) => name),
  );
  return staticClient(BUILT_IN_CLIENT_ID, ["https://claude.ai/api/mcp/auth_callback"], names, 0);
}

export async function staticClients(db: Db): Promise<ClientRow[]> {
  const stored = await db.selectFrom("oauth_clients").selectAll().where("kind", "=", "static").orderBy("id").execute();
  return stored.some(({ id }) => id === BUILT_IN_CLIENT_ID) ? stored : [...stored, await builtInClient(db)];
}
