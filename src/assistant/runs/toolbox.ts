import type { HostedAgent } from "#assistant/agents";
import type { ModelTool } from "#assistant/completions";
import type { Actor } from "#kernel";
import { type JobRun, type Operation, publishedSchema } from "#runtime";
import { memories } from "#workspace/memory";
import type { RunOptions } from "./spec.ts";

/** These speak to others, so they are called in the agent's own name: a run never passes for the member it acts for. */
export const SPEAKING = new Set([
  "send_message",
  "send_room_message",
  "create_task",
  "propose_plan",
  "post_result",
  "board_put",
]);
/** The rest of the bus toolset is left out. It handles a member's own mailbox, presence and claims. */
const BUS_READS = new Set([
  "list_agents",
  "search",
  "read_room",
  "get_thread",
  "get_message",
  "board_list",
  "board_get",
]);
const OWN_BUS_READS = new Set(["list_rooms", "list_my_tasks", "get_plan"]);

export const MEMORY_TOOLS = new Set<string>(memories.operations.map(({ name }) => name));

export const toolsFor = (dispatcher: JobRun["dispatcher"], actor: Actor, agent: HostedAgent, options: RunOptions) => {
  const { untrusted } = actor.cause;
  const { tools: chosen = untrusted ? [] : "all" } = options;

  function isAllowed({ name, toolset = "bus" }: Operation) {
    if (agent.tools?.includes(name) === false || (chosen !== "all" && !chosen.includes(name))) return false;
    if (toolset === "bus")
      return SPEAKING.has(name) || BUS_READS.has(name) || (OWN_BUS_READS.has(name) && !actor.company);
    if (!MEMORY_TOOLS.has(name)) return true;
    return !actor.company && (!untrusted || chosen !== "all" || agent.tools !== null);
  }
  return new Map(
    dispatcher
      .listedFor(actor)
      .filter(isAllowed)
      .map((tool) => [tool.name, tool]),
  );
};

export const LOAD_TOOLS = "load_tools";
/** OpenAI refuses more than 128, the provider's own included. */
const MAX_DESCRIBED = 120;

const describe = ({ name, summary, input }: Operation): ModelTool => ({
  type: "function",
  name,
  description: summary,
  inputSchema: { properties: {}, ...publishedSchema(input) } as ModelTool["inputSchema"],
});

/** As many as fit in `chars`, the `wanted` ones before all others. The rest are named, and described on request. */
export function describeTools(
  tools: ReadonlyMap<string, Operation>,
  wanted: readonly string[],
  chars: number,
): ModelTool[] {
  const described: ModelTool[] = [];
  const deferred: string[] = [];
  const rank = ({ name, essential, toolset }: Operation) =>
    wanted.includes(name) ? 0 : essential || name === "search" ? 1 : toolset === "workspace" ? 2 : 3;
  let room = chars;
  for (const tool of [...tools.values()].sort((a, b) => rank(a) - rank(b))) {
    const description = describe(tool);
    room -= JSON.stringify(description).length;
    if (described.length < MAX_DESCRIBED && (room >= 0 || rank(tool) === 0)) described.push(description);
    else deferred.push(tool.name);
  }
  if (deferred.length === 0) return described;
  const loader: ModelTool = {
    type: "function",
    name: LOAD_TOOLS,
    description: `Load further tools, which you can then call: ${deferred.join(", ")}.`,
    inputSchema: {
      type: "object",
      properties: { names: { type: "array", items: { type: "string" } } },
      required: ["names"],
    },
  };
  return [...described, loader];
}
