import { realpathSync } from "node:fs";

/** Starts this program again. Full paths, because a client's PATH often lacks both Node and agent-bus. */
export const ownCommand = (...args: string[]) => ({
  command: process.execPath,
  args: [realpathSync(process.argv[1] as string), ...args],
});

function quoted(word: string): string {
  if (process.platform === "win32") return /^[\w:\\./-]+$/.test(word) ? word.replaceAll("\\", "/") : `"${word}"`;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The same, as a line for a shell. */
export function ownCommandLine(...words: string[]): string {
  const { command, args } = ownCommand(...words);
  return [command, ...args].map(quoted).join(" ");
}
