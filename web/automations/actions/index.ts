import type { Automation } from "../../feature.ts";
import { runAgent } from "./agent.tsx";
import { assignTask, sendMessage } from "./members.tsx";
import type { ActionKind } from "./parts.tsx";
import { addToCollection, runTool } from "./tools.tsx";

export const ACTIONS: Record<Automation["action_type"], ActionKind> = {
  send_message: sendMessage,
  assign_task: assignTask,
  run_agent: runAgent,
  run_tool: runTool,
  add_to_collection: addToCollection,
  log: { label: "Only log it", Fields: () => null, read: () => ({}) },
};
