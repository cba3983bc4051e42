import { defineFeature } from "#runtime";
import { listRunnableTools, runTool } from "./operations.ts";

export { asText, placeholders } from "./placeholders.ts";

export const toolRuns = defineFeature({ operations: [runTool, listRunnableTools] });
