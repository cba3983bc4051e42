import type { Tool } from "@modelcontextprotocol/client";
import type { Policy } from "#assistant/tools";
import { sha256, unknownName } from "#kernel";
import type { Sealer } from "#runtime";
import type { Db } from "#storage";

export const MAX_TOOLS = 500;

export interface Address {
  url: string;
  token?: string | undefined;
  /** The header that carries the token as it is. Without one, it goes as a bearer. */
  tokenHeader?: string | undefined;
}

export type RemoteTool = Pick<Tool, "name" | "description" | "inputSchema">;

export interface ServerRow {
  label: string;
  host: string;
  /** The URL is sealed with the token, because some services put the credential in it. */
  sealed_address: string;
  /** For each of its tools that has none of its own, those that it adds later too. */
  policy: Policy;
  /** Why its tools could not be listed the last time. The list from before still serves. */
  error: string | null;
  listed_at: number;
  tools_hash: string;
  /** JSON. */
  tools: string;
}

declare module "#storage" {
  interface Tables {
    mcp_servers: ServerRow;
  }
}

export const addressOf = (sealer: Sealer, { sealed_address }: Pick<ServerRow, "sealed_address">): Address =>
  JSON.parse(sealer.unseal(sealed_address));

export const toolsOf = ({ tools }: ServerRow): RemoteTool[] => JSON.parse(tools);

export function listing(tools: RemoteTool[], now: number) {
  const json = JSON.stringify(tools);
  return { tools: json, tools_hash: sha256(json), listed_at: now, error: null };
}

export const servers = (db: Db) => db.selectFrom("mcp_servers").orderBy("label");

export const findServer = (db: Db, label: string) =>
  servers(db).selectAll().where("label", "=", label).executeTakeFirst();

export async function requireServer(db: Db, label: string): Promise<ServerRow> {
  const server = await findServer(db, label);
  if (server) return server;
  const labels = (await servers(db).select("label").execute()).map((row) => row.label);
  throw unknownName("MCP server", label, labels);
}
