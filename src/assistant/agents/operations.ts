import { z } from "zod";
import { covers } from "#assistant/tools";
import { Description, enrolAgent, findMember, revoke, updateMember } from "#bus/members";
import { type Actor, conflict, forbidden, isoTime, Name, NewName, preview, unknownName } from "#kernel";
import { EVERYONE, operation, type Session, type View } from "#runtime";
import { Clear, collection, collectionIds, findVisible, ItemRef, Version } from "#workspace/items";
import { profileOf } from "#workspace/models";
import { ASSISTANT, DEFAULTS, type HostedAgent, hostedNames, requireHostedAgent, saveSettings } from "./store.ts";

const common = { who: "member", toolset: "assistant" } as const;
const MAX_INSTRUCTION_CHARS = 20_000;

const Fields = z.object({
  description: Description.optional().describe("What others should ask it for, up to 500 characters"),
  instructions: z
    .string()
    .max(MAX_INSTRUCTION_CHARS)
    .optional()
    .describe(`Its system prompt, up to ${MAX_INSTRUCTION_CHARS} characters. Every member can read it`),
  tools: z.array(z.string().trim()).max(500).optional().describe("Names of the tools that it may use. Default: all"),
  collections: z.array(ItemRef).max(20).optional().describe("Up to 20 that it reads in every run, by name or id"),
  max_steps: z
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe(`Model calls in one run, 1-100, default ${DEFAULTS.max_steps}`),
  max_cost_usd: z
    .number()
    .positive()
    .max(1000)
    .optional()
    .describe(`Dollars for one run, default ${DEFAULTS.max_cost_usd}`),
});

const Agent = z.object({
  name: z.string(),
  description: z.string(),
  owner: z.string().nullable(),
  instructions: z.string(),
  tools: z.array(z.string()).nullable(),
  collections: z.array(z.object({ id: z.string(), name: z.string() })),
  max_steps: z.int(),
  max_cost_usd: z.number(),
  paused: z.boolean(),
  version: z.int(),
  updated_at: z.string(),
  can_manage: z.boolean(),
  untrusted: z.literal(true),
});

const mayManage = (actor: Actor, { owner }: HostedAgent) => actor.isAdmin || owner === actor.name;

async function present(view: View, name: string): Promise<z.input<typeof Agent>> {
  const agent = await requireHostedAgent(view.db, name);
  const collections = [];
  for (const id of agent.collections) {
    const found = await findVisible(view, collection, id);
    if (found) collections.push({ id, name: found.title });
  }
  return {
    ...agent,
    collections,
    description: agent.member.description,
    paused: agent.member.paused_at !== null,
    updated_at: isoTime(agent.updated_at),
    can_manage: mayManage(view.actor, agent),
    untrusted: true,
  };
}

async function requireManaged({ db, actor }: View, name: string) {
  const agent = await requireHostedAgent(db, name);
  if (mayManage(actor, agent)) return agent;
  throw forbidden(`Only ${agent.owner ? `its owner (${agent.owner}) or ` : ""}an administrator can change ${name}.`);
}

/** Each tool's own name, where an alias was given. `label__*` stands for all that an MCP server has, now or later. */
async function toolNames({ dispatcher, actor }: Session, { tools }: { tools?: string[] | undefined }) {
  if (!tools) return undefined;
  const listed = (await dispatcher.listedFor(actor)).map(({ name }) => name);
  const names = new Set<string>();
  for (const given of tools) {
    const isListed = listed.some((name) => covers(given, name));
    const name = isListed ? given : (await dispatcher.find(given))?.name;
    if (!name) throw unknownName("tool", given, listed);
    names.add(name);
  }
  return [...names];
}

export const createAgent = operation({
  ...common,
  name: "create_agent",
  summary:
    "Make a hosted agent: a member that runs on this server's model, with its own instructions, tools and collections. Anyone can then mail it, mention it or give it tasks.",
  http: "POST /hosted-agents",
  effect: "write",
  creates: true,
  input: z.object({ name: NewName.describe("Up to 64 of a-z 0-9 - _, starting with a letter"), ...Fields.shape }),
  output: Agent,
  prepare: toolNames,
  async run(change, { name, description = "", collections = [], ...settings }, tools) {
    const { actor, db } = change;
    const earlier = await findMember(db, name);
    if (earlier?.revoked_at === null) throw conflict(`${name} is already a member. Choose another name.`);
    // A name that comes back brings its mail and its rooms with it.
    if (!actor.isAdmin && (earlier || name === ASSISTANT))
      throw forbidden(`Only an administrator can give out the name ${name}. Choose another.`);
    await enrolAgent(change, { name, type: "hosted", description });
    await saveSettings(change, {
      ...DEFAULTS,
      ...settings,
      name,
      owner: actor.name,
      tools: tools ?? null,
      collections: await collectionIds(change, collections),
    });
    return present(change, name);
  },
});

export const updateHostedAgent = operation({
  ...common,
  name: "update_hosted_agent",
  summary:
    "Change a hosted agent of yours. What you leave out stays as it is. Clearing tools allows all of them again.",
  http: "PATCH /hosted-agents/:name",
  effect: "write",
  input: z.object({
    name: Name,
    ...Fields.shape,
    clear: Clear("description", "instructions", "tools"),
    version: Version,
  }),
  output: Agent,
  prepare: toolNames,
  async run(change, { name, description, collections, clear, version, ...given }, tools) {
    const { member, updated_at: _, ...before } = await requireManaged(change, name);
    if (version !== undefined && version !== before.version) {
      throw conflict(`${name} is now at version ${before.version}. Read it again, then redo your change.`);
    }
    await saveSettings(change, {
      ...before,
      ...given,
      ...(clear.includes("instructions") && { instructions: "" }),
      tools: clear.includes("tools") ? null : (tools ?? before.tools),
      collections: collections ? await collectionIds(change, collections) : before.collections,
      version: before.version + 1,
    });
    await updateMember(change.db, name, {
      description: clear.includes("description") ? "" : (description ?? member.description),
    });
    change.emit("member.updated", { subject: name, audience: [EVERYONE] });
    return present(change, name);
  },
});

export const deleteHostedAgent = operation({
  ...common,
  name: "delete_hosted_agent",
  summary: "Remove a hosted agent of yours, and stop its runs. Its messages stay.",
  http: "DELETE /hosted-agents/:name",
  effect: "write",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string(), deleted: z.literal(true) }),
  async run(change, { name }) {
    await revoke(change, (await requireManaged(change, name)).member);
    return { name, deleted: true as const };
  },
});

export const getHostedAgent = operation({
  ...common,
  name: "get_hosted_agent",
  summary: "Read a hosted agent's instructions, tools, collections and limits.",
  http: "GET /hosted-agents/:name",
  effect: "read",
  input: z.object({ name: Name }),
  output: Agent,
  run: (view, { name }) => present(view, name),
});

export const listHostedAgents = operation({
  ...common,
  name: "list_hosted_agents",
  summary: "List the hosted agents with the start of their instructions, and say whether a model is set for them.",
  http: "GET /hosted-agents",
  effect: "read",
  unlisted: true,
  input: z.object({}),
  output: z.object({ agents: z.array(Agent), model: z.string().nullable(), context_tokens: z.int() }),
  async run(view) {
    const agents = [];
    for (const name of await hostedNames(view.db)) {
      const agent = await present(view, name);
      agents.push({ ...agent, instructions: preview(agent.instructions) });
    }
    const model = (await profileOf(view, "orchestrator"))?.model ?? null;
    return { agents, model, context_tokens: view.settings.LLM_CONTEXT_TOKENS };
  },
});
