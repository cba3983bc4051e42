import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { invalid } from "../../kernel/errors.ts";

/** Undefined if git says no. */
export function git(folder: string, ...args: string[]): string | undefined {
  const { status, stdout, error } = spawnSync("git", args, { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (error) throw invalid(`Cannot run git (${error.message}).`);
  return status === 0 ? stdout.replace(/\n$/, "") : undefined;
}

export interface Worktree {
  root: string;
  /** This worktree's own. */
  gitDir: string;
  /** Shared by all worktrees of the repository. */
  commonDir: string;
  hooksDir: string;
}

export function findWorktree(folder: string): Worktree | undefined {
  const places = git(folder, "rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "hooks");
  const [root, gitDir, commonDir, hooksDir] = places?.split("\n").map((place) => resolve(folder, place)) ?? [];
  return root && gitDir && commonDir && hooksDir ? { root, gitDir, commonDir, hooksDir } : undefined;
}

/** The same from every clone and worktree. The bus evens out the ways in which an address can be written. */
export function projectOf({ root, commonDir }: Worktree): string {
  const remotes = git(root, "remote")?.split("\n").filter(Boolean) ?? [];
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  const address = remote && git(root, "remote", "get-url", remote);
  if (address) return address.replace(/^([a-z+]+:\/\/)[^/]*@/i, "$1");
  return basename(basename(commonDir).startsWith(".") ? dirname(commonDir) : commonDir);
}

/** Both names of a renamed file, and deleted files too. */
export function stagedFiles({ root, gitDir }: Worktree): string[] {
  const differingFrom = (...commit: string[]) =>
    git(root, "diff", "--cached", "--name-only", "--no-renames", "-z", ...commit, "--")
      ?.split("\0")
      .filter(Boolean) ?? [];
  if (!existsSync(join(gitDir, "MERGE_HEAD"))) return differingFrom();
  // What a merge brings in as it is was changed by someone else.
  const notTheirs = new Set(differingFrom("MERGE_HEAD"));
  return differingFrom().filter((file) => notTheirs.has(file));
}
