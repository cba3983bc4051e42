import { z } from "zod";
import { reviewsFor } from "#bus/reviews";
import { forbidden, Id, invalid, notFound, PageBudget } from "#kernel";
import { operation, toolsetTopic } from "#runtime";
import { heldCallOf, TOOL_CALL } from "./approvals.ts";
import { servesRuns } from "./catalogue.ts";
import { allPolicies, POLICIES } from "./policies.ts";

const Policy = z.enum(POLICIES);

export const listTools = operation({
  name: "list_tools",
  summary:
    "List the tools of yours that a hosted agent can be given, and whether each is on, off or must ask a person first. While more is true, pass next_offset as offset.",
  http: "GET /tools",
  who: "member",
  effect: "read",
  toolset: "assistant",
  input: z.object({
    q: z.string().trim().toLowerCase().max(100).default("").describe("Part of the name or the summary"),
    offset: z.int().min(0).default(0),
  }),
  output: z.object({
    tools: z.array(
      z.object({
        name: z.string(),
        summary: z.string(),
        kind: z.enum(["builtin", "http", "mcp", "web", "function"]),
        toolset: z.string(),
        effect: z.string(),
        policy: Policy,
        untrusted: z.boolean(),
      }),
    ),
    more: z.boolean(),
    next_offset: z.int().optional(),
  }),
  async run({ db, actor, dispatcher }, { q, offset }) {
    const policies = await allPolicies(db);
    const listed = (await dispatcher.listedFor({ ...actor, isPerson: false, isAdmin: false })).filter(servesRuns);
    // An unlisted operation shows once it has a policy, so that the policy can be found again.
    const governed = policies.chosenFor.filter((name) => !listed.some((tool) => tool.name === name));
    const tools = [...listed, ...(await Promise.all(governed.map((name) => dispatcher.find(name))))]
      .filter((tool) => tool !== undefined)
      .filter(({ name, summary }) => `${name} ${summary}`.toLowerCase().includes(q))
      .map((tool) => ({
        name: tool.name,
        summary: tool.summary,
        kind: tool.origin ?? ("builtin" as const),
        toolset: tool.toolset ?? "bus",
        effect: tool.effect,
        policy: policies.of(tool),
        untrusted: tool.origin === "mcp",
      }))
      .sort((a, b) => a.name.localeCompare(b.name, "en"));
    const { rows, more } = new PageBudget(actor, tools.length).take(tools.slice(offset));
    return { tools: rows, more, ...(more && { next_offset: offset + rows.length }) };
  },
});

export const setToolPolicy = operation({
  name: "set_tool_policy",
  summary: "Switch a tool on or off, or have each call to it wait for a person's approval. For administrators.",
  http: "PUT /tools/:name/policy",
  // Not `admin`: the command line counts as one, and an agent beside the server could then lift its own limits.
  who: "person",
  effect: "write",
  toolset: "assistant",
  input: z.object({ name: z.string().trim(), policy: Policy }),
  output: z.object({ name: z.string(), policy: Policy }),
  async prepare({ actor, dispatcher }, { name }) {
    if (!actor.isAdmin) throw forbidden("Only an administrator can set a tool's policy.");
    const tool = await dispatcher.find(name);
    if (!tool) throw await dispatcher.unknownTool(name, actor);
    if ((tool.who !== "member" && !tool.onRequest) || !servesRuns(tool))
      throw invalid(`No hosted agent can call ${tool.name}, so it takes no policy.`);
    return tool;
  },
  async run({ db, emit }, { policy }, { name: tool, defaultPolicy = "on" }) {
    await db.deleteFrom("tool_policies").where("tool", "=", tool).execute();
    if (policy !== defaultPolicy) await db.insertInto("tool_policies").values({ tool, policy }).execute();
    emit("tool.policy_set", { subject: tool, audience: [toolsetTopic("assistant")], data: { policy } });
    return { name: tool, policy };
  },
});

export const getHeldCall = operation({
  name: "get_held_call",
  summary: "Read the exact arguments of a call that waits for your approval, by the id of its review.",
  http: "GET /held-calls/:id",
  who: "person",
  effect: "read",
  toolset: "assistant",
  input: z.object({ id: Id }),
  output: z.object({ tool: z.string(), arguments: z.string(), untrusted: z.literal(true) }),
  async run(view, { id }) {
    const { query } = await reviewsFor(view);
    const review = await query.selectAll().where("id", "=", id).where("kind", "=", TOOL_CALL).executeTakeFirst();
    if (!review) throw notFound("That call no longer waits for you. It was decided or withdrawn.");
    return { ...heldCallOf(view, review), untrusted: true as const };
  },
});
