import { z } from "zod";
import { requireAgent } from "#bus/members";
import { Id, isoTime, Name, notFound, preview } from "#kernel";
import { operation } from "#runtime";
import { endGrants, standingGrants } from "./standing.ts";

const Grant = z.object({
  id: z.string(),
  agent: z.string(),
  client_id: z.string(),
  client_kind: z.enum(["static", "registered", "document"]),
  client_name: z.string().nullable().describe("What the client calls itself"),
  redirect_host: z.string().describe("Where the consent sent its code"),
  suspended: z.string().nullable().describe("Why today's settings keep it from working"),
  created_at: z.string(),
  refreshed_at: z.string().nullable(),
  expires_at: z.string().describe("Each refresh moves it on"),
  untrusted: z.boolean(),
});

const present = ({ client, ...grant }: Awaited<ReturnType<typeof standingGrants>>[number]) => ({
  ...grant,
  client_kind: client.kind,
  client_name: client.name,
  redirect_host: new URL(grant.redirect_uri).hostname,
  suspended: grant.suspended ?? null,
  created_at: isoTime(grant.created_at),
  refreshed_at: isoTime(grant.refreshed_at),
  expires_at: isoTime(grant.expires_at),
  untrusted: client.name !== null,
});

export const listGrants = operation({
  name: "list_grants",
  summary: "List the OAuth connections, newest first: which client may act as which agent.",
  http: "GET /grants",
  who: "admin",
  effect: "read",
  unlisted: true,
  input: z.object({ agent: Name.optional() }),
  output: z.object({ grants: z.array(Grant) }),
  async run(view, { agent }) {
    if (agent) await requireAgent(view.db, agent);
    return { grants: (await standingGrants(view)).filter((grant) => !agent || grant.agent === agent).map(present) };
  },
});

export const revokeGrant = operation({
  name: "revoke_grant",
  summary: "End one OAuth connection. Its agent and that agent's other connections stay.",
  http: "POST /grants/:id/revoke",
  who: "admin",
  effect: "write",
  unlisted: true,
  input: z.object({ id: Id }),
  output: z.object({ id: z.string(), agent: z.string(), revoked: z.literal(true) }),
  async run(change, { id }) {
    const [grant] = await endGrants(change, ["id", id], "an administrator revoked it");
    if (!grant) throw notFound(`There is no grant ${preview(id, 40)}. \`agent-bus grants list\` shows them.`);
    return { id, agent: grant.agent, revoked: true as const };
  },
});
