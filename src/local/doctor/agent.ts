import { statSync } from "node:fs";
import type { ListToolsResult } from "@modelcontextprotocol/server";
import { plural } from "#kernel";
import { holderOver } from "../admin.ts";
import { callBus } from "../bus.ts";
import { type Client, editsTo } from "../clients/client.ts";
import { clientOf } from "../clients/index.ts";
import { type Connection, connectionFile, requireConnection } from "../connections.ts";
import { openWindows } from "../hooks/windows.ts";
import { askMcp } from "../mcp.ts";
import { planEdits } from "../settings/files.ts";
import { checkHealth } from "./bus.ts";
import { checkChain, type Finding } from "./finding.ts";

function reconnect({ agent, project, isRemote, url }: Connection): string {
  const command = `agent-bus connect ${agent}${project ? " --project" : ""}${isRemote ? ` --url ${url}` : ""}`;
  return `\`${command}\`${project ? ` in ${project}` : ""}`;
}

function checkKeyFile(agent: string): string {
  requireConnection(agent);
  const file = connectionFile(agent);
  if (process.platform === "win32" || (statSync(file).mode & 0o077) === 0) return file;
  throw new Error(`Other users can read ${file}. Run chmod 600 on it.`);
}

/** Whatever `connect` would change now is missing, or starts a Node or an agent-bus that has since moved. */
function checkSettings(client: Client, connection: Connection): string {
  const stale = planEdits(editsTo("add", client.parts(connection))).map(
    ({ file, what }) => `${what.join(", ")} in ${file}`,
  );
  if (stale.length === 0) return `${client.title} has its entries`;
  throw new Error(`Missing or out of date: ${stale.join("; ")}. Run ${reconnect(connection)}.`);
}

async function checkWaking(client: Client | undefined, connection: Connection) {
  const { agent } = connection;
  const obstacles = client?.obstacles?.(connection) ?? [];
  if (obstacles.length > 0) throw new Error(obstacles.join(" "));
  const me = (await callBus(connection, "GET /agents", {})).agents.find(({ name }) => name === agent);
  if (me?.paused) return { note: `${agent} is paused, so nothing wakes it. Resume it in the web app.` };

  const waiting = openWindows(agent).filter((window) => window.waiter !== undefined).length;
  if (waiting > 0) return `${plural(waiting, "window")} waiting for mail`;
  if (client?.isWoken) return { note: `No window is waiting. Open ${client.title}, and give it a first prompt.` };
  if (me?.waker) return "the bus has a waker for it; `agent-bus test-waker` tries that";
  return { note: "Mail waits until it looks, unless `agent-bus listen` runs for it." };
}

export async function checkAgent(agent: string): Promise<Finding[]> {
  const saved = await checkChain(agent, { "key file": () => checkKeyFile(agent) });
  if (saved[0]?.state !== "ok") return saved;

  const connection = requireConnection(agent);
  const client = clientOf(connection.type);
  const links = await checkChain(agent, {
    settings: client !== undefined && (() => checkSettings(client, connection)),
    server: () => checkHealth(connection.url, `Start it or, if it has moved, run ${reconnect(connection)}.`),
    async key() {
      if ((await holderOver(connection)) === agent) return `accepted as ${agent}`;
      throw new Error(`The bus refuses the key, which may have been revoked. Run ${reconnect(connection)}.`);
    },
    tools: async () =>
      `${plural((await askMcp<ListToolsResult>(connection, "tools/list")).tools.length, "tool")} over MCP`,
    "wake-up": () => checkWaking(client, connection),
  });
  return [...saved, ...links];
}
