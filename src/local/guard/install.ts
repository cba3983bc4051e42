import { rmSync, writeFileSync } from "node:fs";
import { invalid, notFound } from "../../kernel/errors.ts";
import { HOOK_FILES } from "../clients/locations.ts";
import { type Connection, requireConnection } from "../connections.ts";
import { ownCommandLine } from "../program.ts";
import { type Edit, planEdits, writeChanges } from "../settings/files.ts";
import { type HookEntry, setHooks } from "../settings/hooks.ts";
import { agentFile, agentsIn, hasAccessInEnvironment } from "./commit.ts";
import { addPreCommit, removePreCommit } from "./pre-commit.ts";
import { findWorktree, projectOf, type Worktree } from "./repository.ts";

type Client = keyof typeof HOOK_FILES;

const group = (matcher: string, command: string) => ({ matcher, hooks: [{ type: "command", command }] });

/** Each client's event before a tool runs, and the tools with which it edits. */
const EDIT_HOOKS: Record<Client, (command: string) => Record<string, HookEntry>> = {
  "claude-code": (command) => ({ PreToolUse: group("Edit|Write|MultiEdit|NotebookEdit", command) }),
  codex: (command) => ({ PreToolUse: group("apply_patch", command) }),
  gemini: (command) => ({ BeforeTool: group("^(write_file|replace)$", command) }),
  cursor: (command) => ({ preToolUse: { matcher: "Write|Delete", command } }),
};

const hasEditHook = (connection: Connection): connection is Connection & { type: Client } =>
  Object.hasOwn(EDIT_HOOKS, connection.type);

/** Beside the hooks that `connect` wrote, so that `disconnect` removes it with them. */
function editHook({ agent, type, project }: Connection & { type: Client }, isWanted: boolean): Edit {
  const wanted = isWanted ? EDIT_HOOKS[type](ownCommandLine("guard", "edit", "--agent", agent)) : {};
  return {
    file: HOOK_FILES[type](project),
    what: "the edit guard",
    apply: (text) => setHooks(text, / guard edit --agent [\w-]+$/, wanted),
  };
}

function requireWorktree(folder: string): Worktree {
  const worktree = findWorktree(folder);
  if (worktree) return worktree;
  throw invalid(`${folder} is not in a git working tree. Run this in the repository that the agents share.`);
}

/** With `agent`, commits in this worktree are that agent's. Without, it serves every agent that is connected here. */
export function installGuard(folder: string, agent: string | undefined) {
  const worktree = requireWorktree(folder);
  const named = agent === undefined ? undefined : requireConnection(agent);
  const connections = named ? [named] : agentsIn(worktree);
  if (connections.length === 0 && !hasAccessInEnvironment()) {
    throw notFound(
      "No agent is connected here. Run `agent-bus connect NAME` first, or set AGENT_BUS_KEY and AGENT_BUS_URL.",
    );
  }
  const clients = connections.filter(hasEditHook);
  const changes = planEdits(clients.map((client) => editHook(client, true)));

  const preCommit = addPreCommit(worktree);
  if (named) writeFileSync(agentFile(worktree), `${named.agent}\n`);
  writeChanges(changes);
  return {
    project: projectOf(worktree),
    agents: connections.map((connection) => connection.agent),
    pre_commit: preCommit,
    edit_hooks: clients.map(({ agent, type, project }) => ({ agent, type, file: HOOK_FILES[type](project) })),
  };
}

/** A user's own edit hook stays, since other repositories may rely on it. It no longer does anything in this one. */
export function uninstallGuard(folder: string) {
  const worktree = requireWorktree(folder);
  const clients = agentsIn(worktree).filter(hasEditHook);
  const changes = planEdits(
    clients.filter(({ project }) => project === worktree.root).map((own) => editHook(own, false)),
  );
  removePreCommit(worktree);
  rmSync(agentFile(worktree), { force: true });
  writeChanges(changes);
  return { project: projectOf(worktree) };
}
