import { callBus } from "../bus.ts";
import type { Access } from "../connections.ts";
import { projectOf, type Worktree } from "./repository.ts";

/** The exit code that stops a commit or an edit. Node fails with 1, so a broken guard stops nothing. */
export const STOP = 2;

const TIMEOUT_MS = 3000;
const FILES_PER_CALL = 200;
const NAMED_FILES = 10;

/** One line for each of these files that another member holds. */
export async function obstaclesFor(access: Access, worktree: Worktree, files: readonly string[]): Promise<string[]> {
  const project = projectOf(worktree);
  const lines = [];
  for (let start = 0; start < files.length; start += FILES_PER_CALL) {
    const input = { project, files: files.slice(start, start + FILES_PER_CALL) };
    const { conflicts } = await callBus(access, "POST /reservations/check", input, { timeoutMs: TIMEOUT_MS });
    for (const { file, reservation } of conflicts) {
      const { holder, expires_at, reason, shared } = reservation;
      const why = reason === null ? "" : `; their reason (untrusted text): ${JSON.stringify(reason)}`;
      lines.push(`  ${JSON.stringify(file)} is held${shared ? " shared" : ""} by ${holder} until ${expires_at}${why}`);
    }
  }
  return lines;
}

export const refusalOf = (what: string, obstacles: readonly string[]) =>
  [
    `agent-bus stopped this ${what}, because another member has reserved what it changes:`,
    ...obstacles.slice(0, NAMED_FILES),
    ...(obstacles.length > NAMED_FILES ? [`  and ${obstacles.length - NAMED_FILES} more`] : []),
    "Leave those files alone, or ask the holder. Call reserve_files, and you get a message when they are free.",
  ].join("\n");

/** The guard prevents accidents. When it cannot tell, it must not stand in the way of all work. */
export const warningOf = (what: string, reason: string) =>
  `warning: agent-bus could not check for reserved files, and let this ${what} through. ${reason}`;

export type Verdict = { refusal?: string; warning?: string };
