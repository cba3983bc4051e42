import { homedir } from "node:os";
import { join } from "node:path";
import { invalid } from "#kernel";
import { type Client, jsonEntry, stdioEntry } from "./client.ts";

function applicationData(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  if (process.platform === "win32") return process.env.APPDATA || join(homedir(), "AppData", "Roaming");
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

export const claudeDesktop: Client = {
  title: "Claude Desktop",
  isWoken: false,
  parts({ agent, project }) {
    if (project) throw invalid("Claude Desktop has no settings for one folder. Leave --project out.");
    return [jsonEntry(join(applicationData(), "Claude", "claude_desktop_config.json"), stdioEntry(agent))];
  },
  steps: () => [
    "Quit Claude Desktop and open it again.",
    'It has no hooks, so it reads mail when asked: choose the prompt "Check my mail" from agent-bus.',
  ],
};
