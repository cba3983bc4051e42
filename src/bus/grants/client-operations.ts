import { z } from "zod";
import { conflict, invalid, Name, NewName, unknownName } from "#kernel";
import { ADMINS, type Change, operation } from "#runtime";
import { requireOAuthAgent } from "./agents.ts";
import { RedirectUri } from "./metadata.ts";
import { cutOffSuspended, endGrants } from "./standing.ts";
import {
  BUILT_IN_CLIENT_ID,
  findClient,
  staticClient,
  staticClientOf,
  staticClients,
  storedStaticClients,
} from "./static-clients.ts";
import { type ClientRow, saveClient, wordsIn } from "./store.ts";

const StaticClient = z.object({
  client_id: z.string(),
  redirect_uris: z.array(z.string()),
  agents: z.array(z.string()),
  built_in: z.boolean().describe("It is not stored, and follows the agents of type duet and claude-cloud"),
});

const present = (client: ClientRow) => ({
  client_id: client.id,
  redirect_uris: wordsIn(client.redirect_uris),
  agents: wordsIn(client.agents),
  built_in: client.updated_at === 0,
});

async function save(change: Change, id: string, redirectUris: string[], agents: string[]) {
  const client = staticClient(id, redirectUris, agents, change.now);
  await saveClient(change.db, client);
  await cutOffSuspended(change);
  change.emit("oauth_client.saved", { subject: id, audience: [ADMINS] });
  return { client: present(client) };
}

export const listOAuthClients = operation({
  name: "list_oauth_clients",
  summary: "List the static OAuth clients, which serve platforms that cannot register themselves.",
  http: "GET /oauth-clients",
  who: "admin",
  effect: "read",
  unlisted: true,
  input: z.object({}),
  output: z.object({ clients: z.array(StaticClient) }),
  run: async ({ db }) => ({ clients: (await staticClients(db)).map(present) }),
});

export const setOAuthClient = operation({
  name: "set_oauth_client",
  summary: "Create or replace a static OAuth client. Each of its connections may act as all of its agents.",
  http: "PUT /oauth-clients/:client_id",
  who: "admin",
  effect: "write",
  unlisted: true,
  input: z.object({
    client_id: NewName,
    redirect_uris: z.array(RedirectUri).max(10).default([]).describe("With none, it cannot connect"),
    agents: z.array(Name).max(50),
  }),
  output: z.object({ client: StaticClient }),
  async run(change, { client_id, redirect_uris, agents }) {
    if ((await findClient(change.db, client_id))?.kind === "registered") {
      throw conflict(`${client_id} is the id of a client that registered itself. Choose another.`);
    }
    for (const agent of agents) await requireOAuthAgent(change.db, agent);
    return save(change, client_id, redirect_uris, agents);
  },
});

export const addOAuthCallback = operation({
  name: "add_oauth_callback",
  summary: "Add a redirect URI to the static client that lists this agent, or to a new one named after the agent.",
  http: "POST /members/:agent/callbacks",
  who: "admin",
  effect: "write",
  unlisted: true,
  input: z.object({ agent: Name, url: RedirectUri }),
  output: z.object({ client: StaticClient }),
  async run(change, { agent, url }) {
    await requireOAuthAgent(change.db, agent);
    const client = await staticClientOf(change.db, agent);
    if (client) return save(change, client.id, [...wordsIn(client.redirect_uris), url], wordsIn(client.agents));
    if (await findClient(change.db, agent)) {
      throw conflict(`The client ${agent} does not list that agent. Change it with \`agent-bus oauth-clients set\`.`);
    }
    return save(change, agent, [url], [agent]);
  },
});

export const removeOAuthClient = operation({
  name: "remove_oauth_client",
  summary: "Remove a static OAuth client, and end its connections.",
  http: "DELETE /oauth-clients/:client_id",
  who: "admin",
  effect: "write",
  unlisted: true,
  input: z.object({ client_id: Name }),
  output: z.object({ client_id: z.string(), grants_ended: z.int() }),
  async run(change, { client_id }) {
    const stored = (await storedStaticClients(change.db)).map(({ id }) => id);
    if (!stored.includes(client_id)) {
      if (client_id !== BUILT_IN_CLIENT_ID) throw unknownName("static client", client_id, stored);
      throw invalid(
        `${client_id} is built in. To close it, run \`agent-bus oauth-clients set ${client_id} --agents ""\`.`,
      );
    }
    await change.db.deleteFrom("oauth_clients").where("id", "=", client_id).execute();
    change.emit("oauth_client.removed", { subject: client_id, audience: [ADMINS] });
    const ended = await endGrants(change, ["client_id", client_id], "its client was removed");
    return { client_id, grants_ended: ended.length };
  },
});
