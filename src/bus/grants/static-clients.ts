import { type Db, prepared } from "#storage";
import { type ClientRow, findStoredClient, publicClient, wordsIn } from "./store.ts";

export const BUILT_IN_CLIENT_ID = "agent-bus";

export const staticClient = (id: string, redirectUris: string[], agents: string[], now: number): ClientRow => ({
  ...publicClient(id, "static", redirectUris, now),
  agents: [...new Set(agents)].join(" "),
});

const claudeAgents = prepared((db) =>
  db
    .selectFrom("members")
    .select("name")
    .where("type", "in", ["duet", "claude-cloud"])
    .where("revoked_at", "is", null)
    .orderBy("type", "desc")
    .orderBy("name"),
);

/** For claude.ai's "use your own OAuth client". It serves every agent there, until a stored client takes its id. */
export async function builtInClient(db: Db): Promise<ClientRow> {
  const names = (await claudeAgents(db, {})).map(({ name }) => name);
  return staticClient(BUILT_IN_CLIENT_ID, ["https://claude.ai/api/mcp/auth_callback"], names, 0);
}

/** Of any kind, whether or not today's settings allow it. Nothing is fetched. */
export const findClient = async (db: Db, id: string) =>
  (await findStoredClient(db, id)) ?? (id === BUILT_IN_CLIENT_ID ? builtInClient(db) : undefined);

export const storedStaticClients = (db: Db) =>
  db.selectFrom("oauth_clients").selectAll().where("kind", "=", "static").orderBy("id").execute();

export async function staticClients(db: Db): Promise<ClientRow[]> {
  const stored = await storedStaticClients(db);
  return stored.some(({ id }) => id === BUILT_IN_CLIENT_ID) ? stored : [...stored, await builtInClient(db)];
}

export const staticClientOf = async (db: Db, agent: string) =>
  (await staticClients(db)).find((client) => wordsIn(client.agents).includes(agent));
