import { z } from "zod";
import { AGENT_TYPES, AgentType, enrolAgent, findMember, requireAgent } from "#bus/members";
import { BusError, invalid, isoTime, Name, NewName } from "#kernel";
import { ADMINS, operation } from "#runtime";
import { claudeCloud } from "./agent-types/claude-cloud.ts";
import { dot } from "./agent-types/dot.ts";
import { duet } from "./agent-types/duet.ts";
import { muse } from "./agent-types/muse.ts";
import { exposeFirst, type Steps } from "./agent-types/setup.ts";
import { requireOAuthAgent } from "./agents.ts";
import { issuePairingCode, PAIRING_MINUTES } from "./pairing.ts";
import { resourceOf, whyOAuthIsClosed } from "./policy.ts";
import { staticClientOf } from "./static-clients.ts";

const STEPS: Partial<Record<AgentType, Steps>> = { duet, "claude-cloud": claudeCloud, dot, muse };

export const enrolKeylessAgent = operation({
  name: "enrol_agent",
  summary: "Add an agent without making a key. An agent of that name that already exists is left as it is.",
  http: "POST /members/enrol",
  who: "admin",
  effect: "write",
  unlisted: true,
  input: z.object({
    name: NewName,
    type: AgentType.exclude(["hosted"]),
    description: z.string().trim().max(500).optional(),
  }),
  output: z.object({ name: z.string(), id: z.string(), type: z.string(), created: z.boolean() }),
  async run(change, input) {
    const existing = await findMember(change.db, input.name);
    if (existing?.revoked_at === null && existing.type !== "person") return { ...existing, created: false };
    return { ...(await enrolAgent(change, input)), created: true };
  },
});

export const createPairingCode = operation({
  name: "create_pairing_code",
  summary: `Make a code that connects one OAuth client as this agent. It works once, for ${PAIRING_MINUTES} minutes.`,
  http: "POST /pairing-codes",
  who: "admin",
  effect: "write",
  unlisted: true,
  sensitive: true,
  input: z.object({ agent: Name }),
  output: z.object({ code: z.string(), agent: z.string(), expires_at: z.string() }),
  async run(change, { agent }) {
    await requireOAuthAgent(change.db, agent);
    const closed = whyOAuthIsClosed(change.settings);
    if (closed) throw new BusError("unavailable", closed);
    const { code, expires_at } = await issuePairingCode(change, agent);
    return { code, agent, expires_at: isoTime(expires_at) };
  },
});

export const describeSetup = operation({
  name: "describe_setup",
  summary: "How an agent connects, and the steps to take on its vendor's site. It makes no code or key.",
  http: "GET /members/:agent/setup",
  who: "admin",
  effect: "read",
  unlisted: true,
  input: z.object({ agent: Name }),
  output: z.object({
    agent: z.string(),
    type: AgentType,
    connects: z.enum(["key", "oauth"]),
    steps: z.array(z.string()).describe("Markdown. Empty for a type that `connect` sets up by itself"),
    mcp_url: z.string(),
    client_id: z.string().nullable().describe("The static client that lists the agent"),
    via: z.string().nullable().describe("The agent whose connection may also act as this one"),
  }),
  async run({ db, settings }, { agent }) {
    const { type } = await requireAgent(db, agent);
    const connects = AGENT_TYPES[type];
    if (connects === "none") throw invalid(`${agent} runs on this server, so there is nothing to connect.`);
    const clientId = (await staticClientOf(db, agent))?.id ?? null;
    const route = await db.selectFrom("agent_vias").select("via").where("agent", "=", agent).executeTakeFirst();
    const mcpUrl = resourceOf(settings);
    const [setup, stepsFor] = [{ agent, mcpUrl, clientId }, STEPS[type]];
    const steps = stepsFor ? [...exposeFirst(setup), ...stepsFor(setup)] : [];
    return { agent, type, connects, steps, mcp_url: mcpUrl, client_id: clientId, via: route?.via ?? null };
  },
});

export const setVia = operation({
  name: "set_via",
  summary: "Let another agent's OAuth connection also act as this agent, with as_agent. Leave via out to end that.",
  http: "PUT /members/:agent/via",
  who: "admin",
  effect: "write",
  unlisted: true,
  input: z.object({ agent: Name, via: Name.optional() }),
  output: z.object({ agent: z.string(), via: z.string().nullable() }),
  async run({ db, emit }, { agent, via = null }) {
    await requireAgent(db, agent);
    if (via === agent) throw invalid(`${agent} already acts as itself. Name the agent whose connection it shares.`);
    await db.deleteFrom("agent_vias").where("agent", "=", agent).execute();
    if (via !== null) {
      await requireOAuthAgent(db, via);
      await db.insertInto("agent_vias").values({ agent, via }).execute();
    }
    emit("member.via_set", { subject: agent, audience: [ADMINS], data: { via } });
    return { agent, via };
  },
});
