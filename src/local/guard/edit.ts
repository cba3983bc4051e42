import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { messageOf } from "../../kernel/errors.ts";
import { isOutranked, requireConnection } from "../connections.ts";
import { type HookInput, isBorrowed, isFromCursor, parseHookInput, workspaceOf } from "../hooks/input.ts";
import { isGuarded } from "./pre-commit.ts";
import { findWorktree, type Worktree } from "./repository.ts";
import { obstaclesFor, refusalOf, type Verdict, warningOf } from "./verdict.ts";

const PATCH_TARGET = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

function filesOf({ tool_input: input = {} }: HookInput): string[] {
  // Codex edits with a patch, which it passes as the command.
  const patched = [...String(input.command ?? "").matchAll(PATCH_TARGET)].map(([, file]) => file?.trim());
  return [input.file_path, input.notebook_path, input.path, ...patched].filter((file) => typeof file === "string");
}

/** Through any links, and for a file or folder that does not exist yet. */
function locate(file: string): { folder: string; file: string } {
  let existing = file;
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  const real = realpathSync.native(existing);
  return { folder: statSync(real).isDirectory() ? real : dirname(real), file: join(real, relative(existing, file)) };
}

/** A user's hook runs in every folder, but asks the bus only about repositories in which the guard was installed. */
function byGuardedWorktree(files: readonly string[]) {
  const groups = new Map<string, { worktree: Worktree; files: string[] }>();
  for (const { folder, file } of files.map(locate)) {
    const worktree = findWorktree(folder);
    if (!worktree) continue;
    const earlier = groups.get(worktree.root)?.files ?? [];
    groups.set(worktree.root, { worktree, files: [...earlier, relative(worktree.root, file)] });
  }
  return [...groups.values()].filter(({ worktree }) => isGuarded(worktree));
}

async function verdictOn(agent: string, call: HookInput): Promise<Verdict> {
  const cwd = call.cwd || workspaceOf(call) || process.cwd();
  const connection = requireConnection(agent);
  if (isBorrowed(connection, call) || isOutranked(connection, cwd)) return {};
  const obstacles = [];
  for (const { worktree, files } of byGuardedWorktree(filesOf(call).map((file) => resolve(cwd, file)))) {
    obstacles.push(...(await obstaclesFor(connection, worktree, files)));
  }
  return obstacles.length > 0 ? { refusal: refusalOf("edit", obstacles) } : {};
}

/** Cursor stops an edit at any answer that is not in its own terms, so a warning must say "allow". */
function answerTo(call: HookInput, { refusal, warning }: Verdict): object | undefined {
  if (!isFromCursor(call)) return warning ? { systemMessage: warning } : undefined;
  if (refusal) return { permission: "deny", user_message: refusal, agent_message: refusal };
  return warning ? { permission: "allow", user_message: warning } : undefined;
}

/** `answer` is the JSON for the client's hook runner. */
export async function checkEdit(agent: string, input: string): Promise<Verdict & { answer: object | undefined }> {
  let call: HookInput = {};
  let verdict: Verdict;
  try {
    call = { ...parseHookInput(input) };
    verdict = await verdictOn(agent, call);
  } catch (error) {
    verdict = { warning: warningOf("edit", messageOf(error)) };
  }
  return { ...verdict, answer: answerTo(call, verdict) };
}
