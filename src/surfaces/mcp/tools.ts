import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { asBusError, type Credential, renderResult, splitRoute } from "#kernel";
import { type CallRequest, type Dispatcher, type Operation, publishedSchema } from "#runtime";

const INVALID_PARAMS = -32602;

function isDestructive({ destructive, http, who, toolset = "bus", listedWith = toolset }: Operation): boolean {
  // Agents must be able to coordinate unattended, so the bus's own tools are exempt, even `board_put`.
  if (who === "member" && listedWith === "bus") return false;
  return destructive ?? splitRoute(http).method !== "POST";
}

/** Codex refuses a tool without annotations, and asks about any that may destroy something or reach outside. */
function annotationsOf(operation: Operation): Tool["annotations"] {
  if (operation.effect === "read") return { readOnlyHint: true };
  if (operation.effect === "external") return { openWorldHint: true };
  return { destructiveHint: isDestructive(operation), openWorldHint: false };
}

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
    annotations: annotationsOf(operation),
    ...(operation.essential && { _meta: { "anthropic/alwaysLoad": true } }),
  };
}

export async function listTools(dispatcher: Dispatcher, credential: Credential): Promise<Tool[]> {
  const offered = await dispatcher.listedFor(credential.actor, ...credential.delegates);
  return offered.map((operation) => describeTool(operation, credential));
}

export type CallOutcome = { result: CallToolResult } | { error: { code: number; message: string; data: object } };

/** Clients show a model only one of a result's two forms, so each is complete alone. */
export async function callTool(dispatcher: Dispatcher, request: Omit<CallRequest, "surface">): Promise<CallOutcome> {
  try {
    const result = await dispatcher.call({ ...request, surface: "mcp" });
    return { result: { content: [{ type: "text", text: renderResult(result) }], structuredContent: result } };
  } catch (thrown) {
    const error = asBusError(thrown);
    const [text, data] = [error.toText(), error.toJSON()];
    // MCP counts an unknown tool as an error of the protocol, and whatever a tool refuses as its result.
    if (error.code === "not_found" && !(await dispatcher.find(request.name))) {
      return { error: { code: INVALID_PARAMS, message: text, data } };
    }
    return { result: { content: [{ type: "text", text }], structuredContent: data, isError: true } };
  }
}
