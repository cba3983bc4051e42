import { existsSync } from "node:fs";
import type { Command } from "commander";
import { localUrl, type Settings } from "#kernel";
import { type Admin, remoteAdmin } from "../../local/admin.ts";
import { loadSettings } from "../settings.ts";
import { withApp } from "../with-app.ts";

/** Opening the database would create it. */
export const hasData = (settings: Settings) =>
  settings.DATABASE_URL !== undefined || existsSync(settings.AGENT_BUS_DATA_DIR);

/** Through the admin API at `url`, or else on this machine's database. */
export function withAdmin<T>(
  command: Command,
  url: string | undefined,
  work: (admin: Admin) => Promise<T>,
): Promise<T> {
  if (url) return work(remoteAdmin(url, loadSettings(command).ADMIN_SECRET));
  return withApp(command, async (app) => {
    const { authenticateKey } = await import("#bus/members");
    return work({
      url: localUrl(app.services.settings),
      isRemote: false,
      call: await app.commandLine(),
      holderOf: async (key) => (await authenticateKey(app.services, key))?.actor.name,
    });
  });
}
