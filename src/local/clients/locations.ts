import { homedir } from "node:os";
import { join } from "node:path";

// Each client lets the environment move its settings.
export const claudeHome = () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
export const codexHome = () => process.env.CODEX_HOME || join(homedir(), ".codex");
export const geminiHome = () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
export const cursorHome = () => join(homedir(), ".cursor");

/** The file that holds a client's hooks: for one project, or for the user. */
export const HOOK_FILES = {
  "claude-code": (project?: string) =>
    project ? join(project, ".claude", "settings.local.json") : join(claudeHome(), "settings.json"),
  codex: (project?: string) => join(project ? join(project, ".codex") : codexHome(), "hooks.json"),
  gemini: (project?: string) => join(project ? join(project, ".gemini") : geminiHome(), "settings.json"),
  cursor: (project?: string) => join(project ? join(project, ".cursor") : cursorHome(), "hooks.json"),
};
