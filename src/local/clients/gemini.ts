import { join } from "node:path";
import { type Client, hookCommand, hooks, instructions, jsonEntry, stdioEntry } from "./client.ts";
import { geminiHome, HOOK_FILES } from "./locations.ts";

export const gemini: Client = {
  title: "Gemini CLI",
  isWoken: false,
  parts({ agent, project }) {
    const file = HOOK_FILES.gemini(project);
    const hook = (name: string) => ({
      hooks: [{ type: "command", command: hookCommand(agent, name), timeout: 10_000 }],
    });
    return [
      {
        ...jsonEntry(file, { ...stdioEntry(agent), trust: true }),
        what: "the MCP entry, whose tools run without asking",
      },
      // Gemini CLI has no hook that follows a compaction, so the agent is briefed at every prompt.
      hooks(file, agent, { BeforeAgent: hook("start"), AfterAgent: hook("stop") }),
      instructions(join(project ?? geminiHome(), "GEMINI.md")),
    ];
  },
  steps: ({ agent }) => [
    "Start Gemini CLI in a folder that it trusts, or restart it. It looks for mail before and after each turn.",
    `Nothing can wake an idle Gemini CLI. To have mail answered unattended: agent-bus listen --agent ${agent} --exec gemini`,
  ],
};
