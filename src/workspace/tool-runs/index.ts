import { defineFeature } from "#runtime";
import { listRunnableTools, runTool } from "./operations.ts";

export const toolRuns = defineFeature({ operations: [runTool, listRunnableTools] });
