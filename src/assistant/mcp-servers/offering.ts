import type { CallToolResult } from "@modelcontextprotocol/client";
import { z } from "zod";
import { ADDED_TOOL, OutsideText, outsideText, quotation } from "#assistant/tools";
import { type Actor, BusError, defuse, sha256, truncate } from "#kernel";
import { type JsonSchema, type Operation, operation, publishedAs, type Services } from "#runtime";
import { Sessions } from "./sessions.ts";
import { findServer, type RemoteTool, type ServerRow, servers, toolsOf } from "./store.ts";

/** Model providers refuse a longer name, or other characters in one. */
const MAX_NAME_CHARS = 64;

/** A name that had to be changed ends in a hash of the original, so it is the same whatever else the server has. */
export function localName(label: string, remote: string): string {
  const whole = `${label}__${remote}`;
  const safe = whole.replace(/[^\w-]/g, "_");
  if (safe === whole && safe.length <= MAX_NAME_CHARS) return safe;
  return `${safe.slice(0, MAX_NAME_CHARS - 7)}_${sha256(remote).slice(0, 6)}`;
}

/** Only presence is checked here. The server checks the rest, and none of its patterns runs on our thread. */
function inputOf({ inputSchema }: RemoteTool) {
  const { properties = {}, required = [] } = inputSchema;
  const present = z.unknown().refine((value) => value !== undefined, "is required");
  const fields = Object.keys(properties).map((name) => [
    name,
    required.includes(name) ? present : z.unknown().optional(),
  ]);
  return publishedAs(z.looseObject(Object.fromEntries(fields)), inputSchema as JsonSchema);
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `${part.name}: ${part.uri}`;
    if (part.type === "resource" && "text" in part.resource) return part.resource.text;
    return `(${part.type} left out)`;
  });
  return parts.length > 0 ? parts.join("\n\n") : (JSON.stringify(structuredContent) ?? "");
}

/** What a member opened in private is not there for a run that others watch. An empty company means anyone might. */
const sessionKeyOf = ({ name, company }: Actor) => JSON.stringify({ name, company });

const operationFor = (sessions: Sessions, { label, sealed_address, policy }: ServerRow, tool: RemoteTool) =>
  operation({
    ...ADDED_TOOL,
    name: localName(label, tool.name),
    summary: defuse(truncate(tool.description?.trim() || `${tool.name}, from ${label}.`, 2000)),
    origin: "mcp",
    defaultPolicy: policy,
    input: inputOf(tool),
    output: OutsideText,
    run: ({ services, actor, hangUp }, input) =>
      sessions.use(services, { label, sealed_address }, sessionKeyOf(actor), async (connection) => {
        const result = await connection.call(tool, input, hangUp());
        const text = connection.hide(textOf(result));
        if (!result.isError) return outsideText(text);
        throw new BusError("invalid", `${localName(label, tool.name)} reported a failure.`, {
          quoted: quotation(text),
        });
      }),
  });

/** Every server's tools as operations. They are built again only when its row has changed. */
export function remoteTools() {
  const sessions = new Sessions();
  let built = new Map<string, Operation[]>();
  return async ({ db }: Services): Promise<Operation[]> => {
    const current = new Map<string, Operation[]>();
    for (const row of await servers(db).select(["label", "sealed_address", "policy", "tools_hash"]).execute()) {
      const key = JSON.stringify(row);
      const known = built.get(key);
      const server = known ? undefined : await findServer(db, row.label);
      current.set(key, known ?? (server ? toolsOf(server).map((tool) => operationFor(sessions, server, tool)) : []));
    }
    built = current;
    return [...current.values()].flat();
  };
}
