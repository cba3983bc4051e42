import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { conflict, invalid } from "../../kernel/errors.ts";
import { ownCommandLine } from "../program.ts";
import { git, type Worktree } from "./repository.ts";
import { STOP } from "./verdict.ts";

/** Holds the command that the hook runs. So the hook names no path of this machine, and does nothing in other clones. */
const SETTING = "agent-bus.guard";
const LINE = `sh -c "$(git config --local ${SETTING})" || [ $? -ne ${STOP} ] || exit 1 # agent-bus guard\n`;

/** Without a dot: Node would take what follows one for an extension, and refuse to run the script. */
const KEPT = "pre-commit-before-agent-bus";
const OWN_HOOK = `#!/bin/sh\n${LINE}`;
const CHAINING_HOOK = `${OWN_HOOK}kept="$(dirname "$0")/${KEPT}"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n`;
const SHELL_SHEBANG = /^#!.*[/ ](ba|da|z|k)?sh( .*)?\n/;

export const isGuarded = ({ root }: Worktree) => git(root, "config", "--local", SETTING) !== undefined;

/** As Latin-1, so that every byte is written back as it was. */
function readHook({ hooksDir }: Worktree) {
  const file = join(hooksDir, "pre-commit");
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return { file, kept: join(hooksDir, KEPT), stats, text: stats?.isFile() ? readFileSync(file, "latin1") : "" };
}

/** A shell script gains one line, since hook managers go by their script's name. Any other hook is moved and called. */
export function addPreCommit(worktree: Worktree): string {
  const { file, kept, stats, text } = readHook(worktree);
  const isActive = process.platform === "win32" || ((stats?.mode ?? 0) & 0o100) !== 0;
  const shebang = isActive ? SHELL_SHEBANG.exec(text)?.[0] : undefined;

  if (shebang) {
    if (!text.includes(LINE)) writeFileSync(file, shebang + LINE + text.slice(shebang.length), "latin1");
  } else {
    if (stats && lstatSync(kept, { throwIfNoEntry: false })) {
      throw conflict(`${kept} is in the way. Merge it into ${file} or delete it, and try again.`);
    }
    if (stats) renameSync(file, kept);
    mkdirSync(worktree.hooksDir, { recursive: true });
    writeFileSync(file, stats ? CHAINING_HOOK : OWN_HOOK, { mode: 0o755 });
  }
  if (git(worktree.root, "config", "--local", SETTING, ownCommandLine("guard", "commit")) === undefined) {
    throw invalid(`Cannot set ${SETTING} in the repository's git config.`);
  }
  return file;
}

/** Leaves the hook as it was before. */
export function removePreCommit(worktree: Worktree): void {
  const { file, kept, text } = readHook(worktree);
  git(worktree.root, "config", "--local", "--unset", SETTING);
  if (text === CHAINING_HOOK && lstatSync(kept, { throwIfNoEntry: false })) renameSync(kept, file);
  else if (text === OWN_HOOK || text === CHAINING_HOOK) rmSync(file);
  else if (text.includes(LINE)) writeFileSync(file, text.split(LINE).join(""), "latin1");
}
