import { join } from "node:path";
import { jsonAt, setJson } from "../settings/json.ts";
import { type Client, hookCommand, hooks, instructions, jsonEntry, type Part, stdioEntry } from "./client.ts";
import { cursorHome, HOOK_FILES } from "./locations.ts";

/** Cursor's hooks file must name its format's version. One that holds nothing else is as good as none. */
const versioned = (part: Part): Part => ({
  ...part,
  add: (text) => part.add(jsonAt(text, ["version"]) === undefined ? setJson(text, ["version"], 1) : text),
  remove(text) {
    const rest = part.remove(text);
    return rest !== text && /^\s*\{\s*"version":\s*1\s*\}\s*$/.test(rest) ? "" : rest;
  },
});

export const cursor: Client = {
  title: "Cursor",
  isWoken: false,
  parts: ({ agent, project }) => [
    jsonEntry(join(project ? join(project, ".cursor") : cursorHome(), "mcp.json"), stdioEntry(agent)),
    versioned(
      hooks(HOOK_FILES.cursor(project), agent, {
        sessionStart: { command: hookCommand(agent, "start") },
        // By default Cursor drops every follow-up after a chat's fifth. Ours come only with news.
        stop: { command: hookCommand(agent, "stop"), loop_limit: null },
      }),
    ),
    // Cursor keeps a user's own rules in no file. There, the MCP server's instructions serve.
    ...(project ? [instructions(join(project, "AGENTS.md"))] : []),
  ],
  steps: () => [
    "Restart Cursor, and turn agent-bus on in its MCP settings.",
    "It looks for mail at the start of a chat and after each turn. Nothing can wake an idle Cursor.",
  ],
};
