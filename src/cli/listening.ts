// Where a data folder's server listens, so that `connect` and `doctor` find one that was started with --port.
import { readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Settings, SettingValues } from "#kernel";
import { isRunning } from "../local/hooks/windows.ts";

const noteIn = (folder: string) => join(folder, "listening.json");

/** Resolves to what takes the note away again. A server does not need it, so a full disk is no failure. */
export async function noteAddress({ AGENT_BUS_DATA_DIR, HOST, PORT }: Settings) {
  const file = noteIn(AGENT_BUS_DATA_DIR);
  await writeFile(file, JSON.stringify({ pid: process.pid, HOST, PORT }), { mode: 0o600 }).catch(() => {});
  return () => rm(file, { force: true }).catch(() => {});
}

/** Empty unless that server is still running: one that was killed leaves its note behind. */
export function notedAddress(folder: string): SettingValues {
  try {
    const { pid, HOST, PORT } = JSON.parse(readFileSync(noteIn(folder), "utf8"));
    return isRunning(pid) ? { HOST, PORT: String(PORT) } : {};
  } catch {
    return {};
  }
}
