import { z } from "zod";
import type { ActionType } from "../store.ts";
import { type Action, defineAction } from "./action.ts";
import { runAgent } from "./agent.ts";
import { assignTask, sendMessage } from "./members.ts";
import { addToCollection, runTool } from "./tools.ts";

export type { Performance, Progress } from "./action.ts";

const log = defineAction({
  config: z.strictObject({}),
  describe: () => "log it",
  perform: ({ settle }) => settle(async () => ({ status: "ok", outcome: "Logged." })),
});

export const ACTIONS: Record<ActionType, Action> = {
  run_agent: runAgent,
  run_tool: runTool,
  send_message: sendMessage,
  assign_task: assignTask,
  add_to_collection: addToCollection,
  log,
};
