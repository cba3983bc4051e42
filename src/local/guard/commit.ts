import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, notFound } from "../../kernel/errors.ts";
import { type Access, chooseAccess, connectionsIn, isOutranked, requireConnection } from "../connections.ts";
import { findWorktree, stagedFiles, type Worktree } from "./repository.ts";
import { obstaclesFor, refusalOf, type Verdict, warningOf } from "./verdict.ts";

/** Hooks are shared by all worktrees, so who commits in each is kept in its own git folder. */
export const agentFile = ({ gitDir }: Worktree) => join(gitDir, "agent-bus-agent");

/** What each client sets for the commands that it runs. */
const CLIENT_MARKS: Record<string, string> = {
  "claude-code": "CLAUDECODE",
  codex: "CODEX_THREAD_ID",
  gemini: "GEMINI_CLI",
  cursor: "CURSOR_AGENT",
};

export const agentsIn = ({ root }: Worktree) => connectionsIn(root).filter((each) => !isOutranked(each, root));

export const hasAccessInEnvironment = () => Boolean(process.env.AGENT_BUS_KEY && process.env.AGENT_BUS_URL);

/** Whom this commit may be from. */
function committers(worktree: Worktree): Access[] {
  if (hasAccessInEnvironment()) return [chooseAccess({})];
  if (existsSync(agentFile(worktree))) return [requireConnection(readFileSync(agentFile(worktree), "utf8"))];
  const connected = agentsIn(worktree);
  if (connected.length === 0) throw notFound("No agent is connected here. Run `agent-bus guard install --agent NAME`.");
  const running = connected.filter(({ type }) => process.env[CLIENT_MARKS[type] ?? ""]);
  return running.length > 0 ? running : connected;
}

/** Where it cannot tell which agent commits, it stops only what none of them may commit. */
export async function checkCommit(folder: string): Promise<Verdict> {
  try {
    const worktree = findWorktree(folder);
    const files = worktree ? stagedFiles(worktree) : [];
    if (!worktree || files.length === 0) return {};
    const answers = await Promise.all(committers(worktree).map((access) => obstaclesFor(access, worktree, files)));
    const [fewest = []] = answers.sort((a, b) => a.length - b.length);
    return fewest.length > 0 ? { refusal: refusalOf("commit", fewest) } : {};
  } catch (error) {
    return { warning: warningOf("commit", messageOf(error)) };
  }
}
