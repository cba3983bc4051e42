import type { Operation } from "#runtime";

/** These speak to others, so a run calls them in its agent's own name: it never passes for the member it acts for. */
export const SPEAKING = new Set([
  "send_message",
  "send_room_message",
  "create_task",
  "propose_plan",
  "post_result",
  "board_put",
]);
/** These show one member's view, and cannot narrow it to what a whole conversation may read. */
export const OWN_BUS_READS = new Set(["list_rooms", "list_my_tasks", "get_plan", "list_activity"]);
const BUS_READS = new Set([
  "list_agents",
  "search",
  "read_room",
  "get_thread",
  "get_message",
  "board_list",
  "board_get",
]);

export const LOAD_TOOLS = "load_tools";
export const LOOP_DONE = "loop_done";
export const WEB_SEARCH = "web_search";
/** Tools that are there only at times, and whose names no other may take. */
export const KEPT_NAMES = new Set([LOAD_TOOLS, LOOP_DONE, WEB_SEARCH]);

/** Whether an entry of a list of tools takes in this tool. `label__*` takes in all of an MCP server's. */
export const covers = (entry: string, tool: string) =>
  entry.endsWith("__*") ? tool.startsWith(entry.slice(0, -1)) : entry === tool;

export const callsOut = ({ toolset, effect }: Operation) =>
  (toolset === "assistant" || toolset === "automation") && effect === "external";

export const isBusTool = ({ toolset = "bus" }: Operation) => toolset === "bus";

/** The rest of the bus toolset handles a member's own mailbox, presence and claims, which a run must leave alone. */
export const servesRuns = (tool: Operation) =>
  !isBusTool(tool) || [SPEAKING, OWN_BUS_READS, BUS_READS].some((names) => names.has(tool.name));
