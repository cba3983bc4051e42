import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { z } from "zod";

const said = (text) => ({ content: [{ type: "text", text }] });

/** An outside MCP server from the official SDK, with sessions. `tools` maps a name to `[input, handler]`. */
export async function outsideMcpServer({ token, tools: more = {}, pageSize } = {}) {
  const sessions = new Map();
  const outside = {
    sessions,
    token,
    calls: [],
    headers: [],
    isDown: false,
    /** `[status, headers]` for each of the next requests. */
    refusals: [],
    tools: {
      add: [{ a: z.number(), b: z.number() }, ({ a, b }) => said(String(a + b))],
      ...more,
    },
  };

  function pageFrom(cursor = "0") {
    const names = Object.keys(outside.tools);
    const end = Number(cursor) + pageSize;
    const tools = names.slice(Number(cursor), end).map((name) => ({ name, inputSchema: { type: "object" } }));
    return { tools, nextCursor: end < names.length ? String(end) : undefined };
  }

  async function openSession() {
    const server = new McpServer({ name: "outside", version: "1.0.0" });
    const state = {};
    for (const [name, [inputSchema, handle]] of Object.entries(outside.tools)) {
      server.registerTool(
        name,
        { description: `Does ${name}.`, inputSchema: z.looseObject(inputSchema) },
        async (input) => {
          outside.calls.push([name, input]);
          const result = await handle(input, state);
          return typeof result === "string" ? said(result) : result;
        },
      );
    }
    if (pageSize) server.server.setRequestHandler(ListToolsRequestSchema, ({ params }) => pageFrom(params?.cursor));
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
      onsessionclosed: (id) => sessions.delete(id),
    });
    await server.connect(transport);
    return transport;
  }

  const http = createServer(async (request, response) => {
    const { authorization, "x-api-key": key, "mcp-session-id": id } = request.headers;
    outside.headers.push(request.headers);
    if (outside.isDown) return response.writeHead(503).end("Down for the night");
    if (outside.refusals.length > 0) return response.writeHead(...outside.refusals.shift()).end();
    if (outside.token && authorization !== `Bearer ${outside.token}` && key !== outside.token)
      return response.writeHead(401).end();
    const transport = id ? sessions.get(id) : await openSession();
    return transport ? transport.handleRequest(request, response) : response.writeHead(404).end();
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  return Object.assign(outside, {
    url: `http://127.0.0.1:${http.address().port}/mcp`,
    hangUp: () => http.closeAllConnections(),
  });
}
