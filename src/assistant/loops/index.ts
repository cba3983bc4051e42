import { defineFeature } from "#runtime";
import { createLoop, deleteLoop, getLoop, listLoops, updateLoop } from "./managing.ts";
import { getLoopRun, runLoop } from "./running.ts";

export { loopProcedure } from "./procedure.ts";

export const loops = defineFeature({
  operations: [listLoops, createLoop, runLoop, getLoopRun, getLoop, updateLoop, deleteLoop],
});
