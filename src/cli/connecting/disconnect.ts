import type { Command } from "commander";
import { messageOf, notFound, plural } from "#kernel";
import { planDisconnection, targetOf } from "../../local/connect.ts";
import { type Connection, findConnection, forgetConnection } from "../../local/connections.ts";
import { writeChanges } from "../../local/settings/files.ts";
import { print } from "../output.ts";
import { loadSettings } from "../settings.ts";
import { withCaller } from "../with-app.ts";
import { listChanges, paragraphs, summarise } from "./report.ts";
import { hasData, withAdmin } from "./with-admin.ts";

const DRY_RUN = "Nothing was changed. Without --dry-run, disconnect would";

const stillAMember = (agent: string) => [
  `It is still a member, and mail to it is kept. To end that: agent-bus revoke --name ${agent}`,
];

export async function disconnect(name: string, options: { project?: boolean; dryRun?: boolean }, command: Command) {
  const { agent } = targetOf(name, options.project === true);
  const connection = findConnection(agent);
  if (!connection) return endGrants(command, agent, options.dryRun === true);

  const changes = planDisconnection(connection);
  if (options.dryRun) {
    return print(command, { agent, dry_run: true, changes: summarise(changes) }, () =>
      [`${DRY_RUN}:`, `  give up the key of ${agent}`, ...listChanges("remove", changes)].join("\n"),
    );
  }
  writeChanges(changes);
  const obstacle = await revokeKey(command, connection).catch(messageOf);
  forgetConnection(agent);

  const aboutKey = obstacle
    ? `Its key was not revoked. ${obstacle} Where the bus runs, \`agent-bus keys list\` shows the keys in force.`
    : "Its key is revoked.";
  print(command, { agent, revoked: !obstacle, changes: summarise(changes) }, () =>
    paragraphs([`${agent} is disconnected. ${aboutKey}`], listChanges("removed", changes), stillAMember(agent)),
  );
}

/** Resolves to the reason, if it cannot. */
async function revokeKey(command: Command, { agent, key, keyName, isRemote, url }: Connection) {
  const settings = loadSettings(command);
  if (!keyName) return "It was not made by connect.";
  if (isRemote && !settings.ADMIN_SECRET) return "ADMIN_SECRET is not set.";
  if (!isRemote && !hasData(settings)) return `The bus's data is not in ${settings.AGENT_BUS_DATA_DIR}.`;
  return withAdmin(command, isRemote ? url : undefined, async (admin) => {
    // Once a key is revoked, its name may pass to another.
    if ((await admin.holderOf(key)) !== agent) return "This bus has revoked it already, or never knew it.";
    await admin.call("revoke_key", { name: keyName });
    return undefined;
  });
}

/** An OAuth agent has nothing on this machine. What its pairing code gave it is on the bus. */
async function endGrants(command: Command, agent: string, isDryRun: boolean) {
  const notConnected = notFound(
    `${agent} is not connected on this machine. \`agent-bus doctor\` lists those that are.`,
  );
  if (!hasData(loadSettings(command))) throw notConnected;
  await withCaller(command, async (call) => {
    const { grants } = await call("list_grants", { agent });
    if (grants.length === 0) throw notConnected;
    const ended = plural(grants.length, "OAuth connection");
    if (isDryRun) return print(command, { agent, dry_run: true }, () => `${DRY_RUN} end ${ended}.`);
    for (const { id } of grants) await call("revoke_grant", { id });
    print(command, { agent, revoked: true }, () => paragraphs([`Ended ${ended} of ${agent}.`], stillAMember(agent)));
  });
}
