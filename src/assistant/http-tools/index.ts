import { defineFeature } from "#runtime";
import { operationFor } from "./calling.ts";
import { createHttpTool, deleteHttpTool, listHttpTools, updateHttpTool } from "./operations.ts";
import { httpRequest } from "./request.ts";
import { allHttpTools } from "./store.ts";

export { Method, RequestHeaders } from "./exchange.ts";
export { boundedInputFrom, inputFrom } from "./input-schema.ts";
export { InputSchema, NewToolName } from "./operations.ts";
export { allHttpTools } from "./store.ts";

export const httpTools = defineFeature({
  operations: [httpRequest, createHttpTool, updateHttpTool, deleteHttpTool, listHttpTools],
  addedTools: async (services) => (await allHttpTools(services)).map(operationFor),
});
