import type { Command } from "commander";
import { messageOf } from "#kernel";
import { planDisconnection, targetOf } from "../../local/connect.ts";
import { type Connection, forgetConnection, requireConnection } from "../../local/connections.ts";
import { writeChanges } from "../../local/settings/files.ts";
import { print } from "../output.ts";
import { loadSettings } from "../settings.ts";
import { listChanges, paragraphs, summarise } from "./report.ts";
import { hasData, withAdmin } from "./with-admin.ts";

export async function disconnect(name: string, options: { project?: boolean; dryRun?: boolean }, command: Command) {
  const connection = requireConnection(targetOf(name, options.project === true).agent);
  const { agent } = connection;
  const changes = planDisconnection(connection);
  if (options.dryRun) {
    return print(command, { agent, dry_run: true, changes: summarise(changes) }, () =>
      [
        "Nothing was changed. Without --dry-run, disconnect would:",
        `  give up the key of ${agent}`,
        ...listChanges("remove", changes),
      ].join("\n"),
    );
  }
  writeChanges(changes);
  const obstacle = await revokeKey(command, connection).then(() => undefined, messageOf);
  forgetConnection(agent);

  const aboutKey = obstacle
    ? `Its key was not revoked. ${obstacle} Where the bus runs, \`agent-bus keys revoke ${connection.keyName ?? "NAME"}\` does that.`
    : "Its key is revoked.";
  print(command, { agent, revoked: !obstacle, changes: summarise(changes) }, () =>
    paragraphs([`${agent} is disconnected. ${aboutKey}`], listChanges("removed", changes), [
      `It is still a member, and mail to it is kept. To end that: agent-bus revoke --name ${agent}`,
    ]),
  );
}

async function revokeKey(command: Command, { agent, key, keyName, isRemote, url }: Connection): Promise<void> {
  if (!keyName) throw new Error("It was not made by connect.");
  const settings = loadSettings(command);
  if (isRemote ? !settings.ADMIN_SECRET : !hasData(settings))
    throw new Error(isRemote ? "ADMIN_SECRET is not set." : "The bus's data is not here.");
  await withAdmin(command, isRemote ? url : undefined, async (admin) => {
    // Once a key is revoked, its name may pass to another.
    if ((await admin.holderOf(key)) !== agent) throw new Error("This bus does not know it, or has revoked it already.");
    await admin.call("revoke_key", { name: keyName });
  });
}
