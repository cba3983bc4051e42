import { Client } from "undici";
import { defer } from "./processes.ts";

const REVISION = "2026-07-28";
const _meta = { "io.modelcontextprotocol/protocolVersion": REVISION, "io.modelcontextprotocol/clientCapabilities": {} };

export const TEXT = "The parser now keeps comments; please review the change. ".repeat(4).slice(0, 200);

/** One kept-alive connection. A refusal throws, so that no failed call is counted. */
export function connect(url: string, credential: string | { cookie: string; origin?: string } = "") {
  const client = new Client(url);
  defer(() => client.destroy());
  const common = {
    "content-type": "application/json",
    ...(typeof credential === "string" ? { authorization: `Bearer ${credential}` } : credential),
  };

  async function request(method: "GET" | "POST", path: string, body?: object, headers?: Record<string, string>) {
    const response = await client.request({
      method,
      path,
      headers: { ...common, ...headers },
      body: body && JSON.stringify(body),
    });
    const text = await response.body.text();
    if (response.statusCode >= 300) throw new Error(`${path}: ${response.statusCode} ${text}`);
    return JSON.parse(text);
  }

  return {
    get: (path: string) => request("GET", path),
    post: (path: string, body: object) => request("POST", path, body),
    /** Over MCP, in the 2026 revision. */
    async tool(name: string, input: object) {
      const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input, _meta } };
      const headers = {
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": REVISION,
        "mcp-method": "tools/call",
        "mcp-name": name,
      };
      const { result } = await request("POST", "/mcp", message, headers);
      if (result.isError) throw new Error(result.content[0].text);
      return result.structuredContent;
    },
  };
}
