// Hooks load this file on every turn of an agent, so it imports kernel files one by one: the index would load zod.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { invalid, notFound } from "../kernel/errors.ts";
import { isLoopback } from "../kernel/loopback.ts";

/** How a program reaches the bus as one agent. */
export interface Access {
  url: string;
  key: string;
}

/** What `connect` keeps for one agent. No other file holds the key. */
export interface Connection extends Access {
  agent: string;
  type: string;
  /** The key's name on the bus, if `connect` made it. */
  keyName?: string | undefined;
  /** The bus was named by `--url`, so its database is not at hand. */
  isRemote: boolean;
  /** The folder in which the client is this agent. Without one, that is everywhere else. */
  project?: string | undefined;
}

// Not in the data folder: whoever can read that is an administrator.
const agentsFolder = () => join(homedir(), ".config", "agent-bus", "agents");

export const folderOf = (agent: string) => join(agentsFolder(), encodeURIComponent(agent).replaceAll(".", "%2E"));
export const connectionFile = (agent: string) => join(folderOf(agent), "connection.json");

export function findConnection(agent: string): Connection | undefined {
  const file = connectionFile(agent);
  if (!existsSync(file)) return undefined;
  try {
    const saved = JSON.parse(readFileSync(file, "utf8"));
    if (typeof saved.key === "string" && URL.canParse(saved.url)) return { ...saved, agent };
  } catch {
    // The parser's own message would quote the key.
  }
  throw invalid(`${file} is damaged. Delete it, and run \`agent-bus connect ${agent}\` again.`);
}

export function requireConnection(typed: string): Connection {
  const agent = typed.trim().replace(/^@/, "").toLowerCase();
  const connection = findConnection(agent);
  if (connection) return connection;
  throw notFound(`${agent} is not connected on this machine. Run \`agent-bus connect ${agent}\`.`);
}

export const connectedAgents = () =>
  existsSync(agentsFolder()) ? readdirSync(agentsFolder()).filter((agent) => existsSync(connectionFile(agent))) : [];

/** A damaged file is for `doctor` to report. It must not stop the other agents. */
export const listConnections = () =>
  connectedAgents().flatMap((agent) => {
    try {
      return findConnection(agent) ?? [];
    } catch {
      return [];
    }
  });

/** Those that apply in a folder: the innermost project's first, and last those that have no project. */
export const connectionsIn = (folder: string) =>
  listConnections()
    .filter(({ project }) => project === undefined || (folder + sep).startsWith(join(project, sep)))
    .sort((a, b) => (b.project?.length ?? 0) - (a.project?.length ?? 0));

/** A user's hooks also run in a folder where the client is another agent, and must keep quiet there. */
export function isOutranked({ agent, type }: Connection, folder: string): boolean {
  const nearest = connectionsIn(folder).find((other) => other.type === type);
  return nearest?.project !== undefined && nearest.agent !== agent;
}

export function saveConnection(connection: Connection): void {
  mkdirSync(folderOf(connection.agent), { recursive: true, mode: 0o700 });
  rmSync(connectionFile(connection.agent), { force: true });
  writeFileSync(connectionFile(connection.agent), `${JSON.stringify(connection, null, 2)}\n`, { mode: 0o600 });
}

export const forgetConnection = (agent: string) => rmSync(folderOf(agent), { recursive: true, force: true });

/** `--agent`, then AGENT_BUS_KEY with an address, then the one agent that is connected for the current folder. */
export function chooseAccess({ agent, url }: { agent?: string | undefined; url?: string | undefined }): Access {
  const { AGENT_BUS_KEY: key, AGENT_BUS_URL } = process.env;
  const address = url || AGENT_BUS_URL;
  if (agent) return { ...requireConnection(agent), ...(url && { url: busOrigin(url) }) };
  if (key && address) return { url: busOrigin(address), key: key.trim() };
  if (key || url) throw invalid("Without --agent, both are needed: --url (or AGENT_BUS_URL) and AGENT_BUS_KEY.");

  const [nearest, ...others] = connectionsIn(process.cwd());
  if (!nearest) throw notFound("No agent is connected on this machine. Run `agent-bus connect NAME`.");
  const rivals = others.filter(({ project }) => project === nearest.project);
  if (rivals.length === 0) return nearest;
  throw invalid(`Choose with --agent: ${[nearest, ...rivals].map((each) => each.agent).join(", ")}.`);
}

/** Keys and the admin secret are sent to this address, so it must be private to the two ends. */
export function busOrigin(typed: string): string {
  const url = URL.parse(typed.trim());
  if (url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname))) return url.origin;
  throw invalid("The bus's address must start with https://, or with http:// on loopback.");
}
