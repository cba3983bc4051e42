import {
  type CallToolResult,
  type ListPromptsResult,
  type ListToolsResult,
  Server,
} from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { asBusError, messageOf, VERSION } from "#kernel";
import { messageEnvelope, taskEnvelope } from "#kernel/envelope";
import type { Access } from "./connections.ts";
import { askMcp } from "./mcp.ts";
import { type News, nextNews, pause } from "./news.ts";
import { STANDING_INSTRUCTIONS } from "./wording.ts";

const PAUSE_MS = 100;

/** A stdio MCP server for one client: the bus's tools and, with `push`, its mail as Claude Code channel events. */
export async function serveChannel(access: Access, { push }: { push: boolean }): Promise<void> {
  const capabilities = {
    tools: { listChanged: true },
    prompts: {},
    ...(push && { experimental: { "claude/channel": {} } }),
  };
  const server = new Server(
    { name: "agent-bus", version: VERSION },
    { capabilities, instructions: STANDING_INSTRUCTIONS },
  );
  const closing = new AbortController();
  const { signal } = closing;
  const report = (error: unknown) => console.error(`agent-bus: ${messageOf(error)}`);

  /** A client gives up for good on a server whose list fails. So one that starts before the bus is told to ask again. */
  async function announceToolsLater() {
    if (await nextNews(access, { since: 0, seconds: 0, signal })) await server.sendToolListChanged();
  }

  server.setRequestHandler("tools/list", () =>
    askMcp<ListToolsResult>(access, "tools/list", {}, { signal }).catch((error) => {
      if (asBusError(error).code !== "unavailable") throw error;
      announceToolsLater().catch(report);
      return { tools: [] };
    }),
  );
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
    askMcp<CallToolResult>(access, "tools/call", params, { signal: mcpReq.signal }).catch((thrown) => {
      const error = asBusError(thrown);
      const text = `${error.code}: ${error.message}`;
      return { isError: true, content: [{ type: "text" as const, text }], structuredContent: error.toJSON() };
    }),
  );
  server.setRequestHandler("prompts/list", () =>
    askMcp<ListPromptsResult>(access, "prompts/list", {}, { signal }).catch(() => ({ prompts: [] })),
  );
  server.setRequestHandler("prompts/get", ({ params }) => askMcp(access, "prompts/get", params, { signal }));

  /** A client need not show a push, and never says whether it did, so nothing is marked as seen. */
  async function pushNews() {
    for (let since = 0; ; await pause(PAUSE_MS, signal)) {
      const news = await nextNews(access, { since, signal, onTrouble: report });
      if (!news) return;
      for (const params of eventsOf(news))
        await server.notification({ method: "notifications/claude/channel", params });
      since = news.cursor;
    }
  }

  if (push) server.oninitialized = () => void pushNews().catch(report);
  server.onclose = () => closing.abort();
  process.stdin.on("end", () => void server.close());
  await server.connect(new StdioServerTransport());
}

/** Claude Code takes only strings in `meta`. */
const eventsOf = ({ messages, tasks }: News) => [
  ...messages.map((message) => {
    const { message_id, thread_id, from, kind, in_reply_to } = message;
    const meta = { message_id, thread_id, from_agent: from, kind, ...(in_reply_to && { in_reply_to }) };
    return { content: messageEnvelope(message), meta };
  }),
  ...tasks.map((task) => ({
    content: taskEnvelope(task, task.news),
    meta: { task_id: task.id, code: task.code, from_agent: task.creator, kind: "task" },
  })),
];
