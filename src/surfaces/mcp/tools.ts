import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { asBusError, type Credential, renderResult } from "#kernel";
import { type CallRequest, type Dispatcher, type Operation, publishedSchema } from "#runtime";

// Codex refuses a tool without annotations, and asks about any that may destroy something or reach outside.
const ANNOTATIONS = {
  read: { readOnlyHint: true },
  write: { destructiveHint: false, openWorldHint: false },
  external: { openWorldHint: true },
} as const;

function describeTool(operation: Operation, { actor, delegates }: Credential): Tool {
  const { properties, ...schema } = publishedSchema(operation.input);
  const agents = [actor, ...delegates].filter(({ isHuman }) => !isHuman).map(({ name }) => name);
  return {
    name: operation.name,
    description: operation.summary,
    inputSchema: {
      ...schema,
      type: "object",
      properties: {
        ...properties,
        ...(operation.effect !== "read" && { idempotency_key: { type: "string", description: "Makes a retry safe" } }),
        ...(delegates.length > 0 && { as_agent: { type: "string", enum: agents } }),
      },
    } as Tool["inputSchema"],
    annotations: ANNOTATIONS[operation.effect],
    ...(operation.essential && { _meta: { "anthropic/alwaysLoad": true } }),
  };
}

export async function listTools(dispatcher: Dispatcher, credential: Credential): Promise<Tool[]> {
  const offered = await dispatcher.listedFor(credential.actor, ...credential.delegates);
  return offered.map((operation) => describeTool(operation, credential));
}

/** Clients show a model only one of the two forms, so each is complete alone. */
export async function callTool(dispatcher: Dispatcher, request: Omit<CallRequest, "surface">): Promise<CallToolResult> {
  try {
    const result = await dispatcher.call({ ...request, surface: "mcp" });
    return { content: [{ type: "text", text: renderResult(result) }], structuredContent: result };
  } catch (thrown) {
    const error = asBusError(thrown);
    return { content: [{ type: "text", text: error.toText() }], structuredContent: error.toJSON(), isError: true };
  }
}
