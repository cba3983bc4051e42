import { homedir } from "node:os";
import { join } from "node:path";
import { readText } from "../settings/files.ts";
import { jsonAt, listAt, removeJson, setJson } from "../settings/json.ts";
import {
  asClientsChild,
  type Client,
  ENTRY_NAME,
  headersCommand,
  hookCommand,
  hooks,
  instructions,
  jsonEntry,
  type Part,
} from "./client.ts";
import { claudeHome, HOOK_FILES } from "./locations.ts";

const WAITER_SECONDS = 7 * 24 * 3600;
const hookFile = HOOK_FILES["claude-code"];

/** Without it, a woken agent would stop at a question that nobody is there to answer. */
function permission(file: string): Part {
  const [path, rule] = [["permissions", "allow"], `mcp__${ENTRY_NAME}`];
  const placeIn = (text: string) => listAt(text, path).indexOf(rule);
  return {
    file,
    what: "the rule that runs the bus's tools without asking",
    add: (text) => (placeIn(text) === -1 ? setJson(text, [...path, -1], rule) : text),
    remove: (text) => (placeIn(text) === -1 ? text : removeJson(text, [...path, placeIn(text)])),
  };
}

export const claudeCode: Client = {
  title: "Claude Code",
  isWoken: true,
  parts({ agent, url, project }) {
    const hook = (name: string) => ({ type: "command", command: hookCommand(agent, name), timeout: 10 });
    const waiter = {
      type: "command",
      command: asClientsChild(hookCommand(agent, "wait", "--timeout", String(WAITER_SECONDS))),
      async: true,
      asyncRewake: true,
      timeout: WAITER_SECONDS,
    };
    return [
      jsonEntry(
        join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"),
        { type: "http", url: `${url}/mcp`, headersHelper: headersCommand(agent) },
        project ? ["projects", project.replaceAll("\\", "/")] : [],
      ),
      hooks(hookFile(project), agent, {
        SessionStart: { hooks: [hook("start"), waiter] },
        UserPromptSubmit: { hooks: [hook("prompt"), waiter] },
        Stop: { hooks: [hook("stop"), waiter] },
        SessionEnd: { hooks: [hook("end")] },
      }),
      permission(hookFile(project)),
      instructions(project ? join(project, "CLAUDE.local.md") : join(claudeHome(), "CLAUDE.md")),
    ];
  },
  steps: ({ project }) => [`Start Claude Code${project ? " in this folder" : ""}, or restart it. Mail then wakes it.`],
  obstacles({ project }) {
    const switchIn = (file: string) => jsonAt(readText(file), ["disableAllHooks"]);
    const ofProject = project ? [hookFile(project), join(project, ".claude", "settings.json")] : [];
    // The first of these to set it overrides the rest, also with `false`.
    const file = [...ofProject, hookFile()].find((each) => switchIn(each) !== undefined);
    return file && switchIn(file) === true ? [`${file} turns every hook off. Remove disableAllHooks from it.`] : [];
  },
};
