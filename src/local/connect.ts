import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import { canonicalName, conflict, invalid, NAME_PATTERN, NAME_RULE } from "#kernel";
import type { Admin } from "./admin.ts";
import { type ConnectableType, isVendorName, parseType, SIGNS_IN, typeFromName } from "./agent-types.ts";
import { callBus } from "./bus.ts";
import { editsTo, type Part } from "./clients/client.ts";
import { clientOf } from "./clients/index.ts";
import { type Connection, findConnection, listConnections, saveConnection } from "./connections.ts";
import { forgetAnnounced } from "./hooks/announced.ts";
import { type FileChange, planEdits, writeChanges } from "./settings/files.ts";

interface Target {
  agent: string;
  project: string | undefined;
}

/** With `--project`, a bare vendor's name gains the folder's, so that one command gives each folder its own agent. */
export function targetOf(typed: string, isForProject: boolean): Target {
  const name = canonicalName(typed);
  if (!NAME_PATTERN.test(name)) throw invalid(`A name ${NAME_RULE}.`);
  if (!isForProject) return { agent: name, project: undefined };

  const project = realpathSync(process.cwd());
  if (project === realpathSync(homedir())) {
    throw invalid("--project is for a project's folder, and this is your home. Go there, or leave --project out.");
  }
  const words = basename(project)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return { agent: isVendorName(name) ? [name, ...(words ?? ["project"])].join("-").slice(0, 64) : name, project };
}

export interface Plan extends Target {
  type: ConnectableType;
  url: string;
  changes: FileChange[];
}

/** Everything that can be refused is refused here, before the bus or any file has changed. */
export function planConnection(target: Target, url: string, types: { asked?: string; registered?: string }): Plan {
  const { agent, project } = target;
  const type = chooseType(agent, types);
  if (SIGNS_IN[type] === "oauth" && project) throw invalid(`A ${type} agent runs in the cloud. Leave --project out.`);

  refuseIfTaken(target, type);
  const parts = clientOf(type)?.parts({ ...target, url }) ?? [];
  return { ...target, type, url, changes: planEdits(editsTo("add", parts)) };
}

/** A client is one agent in one place, and an agent has one client on this machine. */
function refuseIfTaken({ agent, project }: Target, type: ConnectableType) {
  for (const other of listConnections()) {
    const client = clientOf(other.type);
    const [isSameAgent, isSamePlace] = [other.agent === agent, other.type === type && other.project === project];
    if (!client || isSameAgent === isSamePlace) continue;
    const place = other.project ? `in ${other.project}` : "for every folder";
    const otherwise = isSameAgent ? "choose another name" : "use --project in another folder";
    throw conflict(
      `${other.agent} is connected to ${client.title} ${place}. Run \`agent-bus disconnect ${other.agent}\` first, or ${otherwise}.`,
    );
  }
}

function chooseType(agent: string, { asked, registered }: { asked?: string; registered?: string }): ConnectableType {
  if (registered === "person" || registered === "hosted") {
    throw conflict(`${agent} is ${registered === "person" ? "a person" : "run by the server"}. Choose another name.`);
  }
  const known = registered === undefined ? undefined : parseType(registered);
  const guessed = typeFromName(agent);
  // `inbox` is what an agent gets when nobody says, so it gives way to a name that says more.
  const fallback = known === undefined || (known === "inbox" && SIGNS_IN[guessed] === "key") ? guessed : known;
  const type = parseType(asked ?? findConnection(agent)?.type ?? fallback);
  if (known === undefined || SIGNS_IN[known] === SIGNS_IN[type]) return type;
  throw conflict(
    `${agent} is registered as ${known}, which signs in another way than ${type}. Revoke it, or choose another name.`,
  );
}

/** A member's type on the bus, asked with the agent's own key where there is one, so that no secret is needed. */
export async function registeredType(admin: Admin, agent: string, key: string | undefined) {
  const { agents } = await (admin.isRemote && key
    ? callBus({ url: admin.url, key }, "GET /agents", {})
    : admin.call("list_agents", {}));
  return agents.find(({ name }) => name === agent)?.type;
}

/** The key that the agent has here already, or the one in AGENT_BUS_KEY, if it is in force and is that agent's. */
export async function usableKey(admin: Admin, agent: string): Promise<string | undefined> {
  const saved = findConnection(agent);
  // A key goes only to the server that it came from.
  const isSameBus = saved && (!admin.isRemote || saved.url === admin.url);
  if (isSameBus && (await admin.holderOf(saved.key)) === agent) return saved.key;
  const given = process.env.AGENT_BUS_KEY?.trim();
  if (!given) return undefined;
  if ((await admin.holderOf(given)) === agent) return given;
  throw invalid(`AGENT_BUS_KEY is not a key of ${agent}. Correct it, or unset it to have a key made.`);
}

async function makeKey(admin: Admin, { agent, type }: Plan) {
  await admin.call("enrol_agent", { name: agent, type });
  const { token, name } = await admin.call("create_key", { agent });
  return { key: token, keyName: name };
}

export async function connectWithKey(admin: Admin, plan: Plan, key: string | undefined): Promise<Connection> {
  const { agent, type, url, project } = plan;
  const saved = findConnection(agent);
  const held = key ? { key, keyName: key === saved?.key ? saved.keyName : undefined } : await makeKey(admin, plan);
  const connection = { agent, type, url, ...held, isRemote: admin.isRemote, project };
  // Saved first: if a settings file then cannot be written, `connect` or `disconnect` can finish from here.
  saveConnection(connection);
  if (saved?.key !== connection.key) forgetAnnounced(agent);
  writeChanges(plan.changes);
  return connection;
}

/** Takes our parts out of the client's settings, but for a file of instructions that another agent reads too. */
export function planDisconnection(connection: Connection): FileChange[] {
  const partsOf = (each: Connection) =>
    clientOf(each.type)
      ?.parts(each)
      .filter(({ file }) => existsSync(file)) ?? [];
  const others = listConnections().filter(({ agent }) => agent !== connection.agent);
  const identify = ({ file, what }: Part) => `${what} in ${realpathSync(file)}`;
  const shared = new Set(others.flatMap(partsOf).map(identify));
  return planEdits(
    editsTo(
      "remove",
      partsOf(connection).filter((part) => !shared.has(identify(part))),
    ),
  );
}
