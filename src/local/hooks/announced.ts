// How far an agent's windows have been told of its news. The cursor is a file's name, so that moving it on is a
// rename: of several windows that try at once, exactly one succeeds, and no lock can be left behind.
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderOf } from "../connections.ts";

const cursorFolder = (agent: string) => join(folderOf(agent), "announced");

function tryRename(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

export function announcedUpTo(agent: string): number {
  const folder = cursorFolder(agent);
  const name = existsSync(folder) && readdirSync(folder).find((each) => /^\d+$/.test(each));
  if (name) return Number(name);

  // The folder appears with its file already in it, and never replaces one that another window made meanwhile.
  const draft = mkdtempSync(`${folder}-`);
  writeFileSync(join(draft, "0"), "");
  if (!tryRename(draft, folder)) rmSync(draft, { recursive: true });
  return 0;
}

/** False if another window has moved it first. */
export const moveAnnounced = (agent: string, from: number, to: number) =>
  tryRename(join(cursorFolder(agent), String(from)), join(cursorFolder(agent), String(to)));

export const forgetAnnounced = (agent: string) => rmSync(cursorFolder(agent), { recursive: true, force: true });
