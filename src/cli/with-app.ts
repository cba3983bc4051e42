import type { Command } from "commander";
import type { App, Caller } from "#app";

/** Opens the database for one command, whether or not a server is running on it. */
export async function withApp<T>(command: Command, work: (app: App) => Promise<T>): Promise<T> {
  const [{ loadSettings }, { openApp }] = await Promise.all([import("./settings.ts"), import("#app")]);
  const app = await openApp({ ...loadSettings(command), LOG_LEVEL: "silent" });
  try {
    return await work(app);
  } finally {
    await app.close();
  }
}

/** Calls operations as an administrator, under the owner's name or that of `as`. */
export const withCaller = <T>(command: Command, work: (call: Caller) => Promise<T>, as?: string): Promise<T> =>
  withApp(command, async (app) => work(await app.commandLine(as)));
