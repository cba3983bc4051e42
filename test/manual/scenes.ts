import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { makePdf, scriptedModel } from "#test";
import { nodesIn } from "./reading.ts";

const agents =
  (types) =>
  async ({ bus }) => {
    for (const [name, type] of Object.entries(types)) await bus.admin("register_agent", { name, type });
  };

function repositories(home, ...folders) {
  for (const folder of folders) {
    mkdirSync(join(home, folder), { recursive: true });
    execFileSync("git", ["init", "-q"], { cwd: join(home, folder) });
  }
}

/** What a page's reader would already have. One may return variables for the shell. `script` is the holder of $KEY. */
export const SCENES = {
  "docs/api.md": async ({ bus, script }) => {
    await bus.register("claude");
    await script.call("send_message", { to: "claude", text: "So that the wait has something to return" });
    await bus.owner.call("send_message", { to: "script", text: "Hello" });
  },
  "docs/clients/README.md": ({ machine }) => repositories(machine.home, "src/api", "src/web", "src/ops"),
  "docs/clients/remote.md": async ({ bus }) => ({ AGENT_KEY: (await bus.register("codex")).token }),
  "docs/cloud-agents.md": agents({ duet: "duet", "claude-cloud": "claude-cloud", dot: "dot" }),
  async "docs/coordination.md"({ machine }) {
    for (const name of ["codex", "claude"]) await machine.run(["connect", name]);
    repositories(machine.home, "code/shop", "code/shop-worktree");
  },
  async "docs/evals.md"({ bus, machine }) {
    const model = await scriptedModel();
    model.otherwise = JSON.stringify({ pass: true, score: 100, reason: "It agrees" });
    await bus.restart(model.settings);
    await bus.admin("create_collection", { name: "Policies" });
    machine.write("support.json", nodesIn("docs/evals.md").find(({ lang }) => lang === "json").value);
    return model.settings;
  },
  "docs/files.md": ({ machine }) => machine.write("report.pdf", makePdf(["The report"])),
  "docs/people.md": ({ bus }) => bus.addPerson("ada").then(() => {}),
  "docs/table-files.md": ({ machine }) => machine.write("orders.csv", "day,total\n01/02/2026,7\n"),
  async "docs/table-forms.md"({ script }) {
    const { id } = await script.call("create_table", { name: "Sign-ups", columns: [{ name: "email" }] });
    return { FORM_URL: (await script.call("create_table_form", { id, fields: [{ column: "email" }] })).url };
  },
  "docs/todos.md": agents({ codex: "codex" }),
  "docs/wake-ups.md": agents({ grok: "grok", "claude-cloud": "claude-cloud", muse: "muse" }),
  async "docs/workers.md"({ script }) {
    await script.upload("/files", "demo.mp4", "no worker will read this");
    const { id } = (await script.call("create_agent_job", { operation: "media.thumbnail", file: "demo.mp4" })).job;
    // So that the wait for it ends at once.
    await script.call("cancel_agent_job", { id });
    return { JOB: id };
  },
  async "docs/workspace.md"({ script }) {
    for (const title of ["Runbook", "SLA"]) await script.call("create_artifact", { title, content: "Some text" });
  },
};
