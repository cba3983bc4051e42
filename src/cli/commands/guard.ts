import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { print, printable } from "../output.ts";

export function addGuardCommands(program: Command): void {
  const guard = program
    .command("guard")
    .description("stop commits and edits to files that another member has reserved");

  guard
    .command("install")
    .description("add a pre-commit hook to this repository, and an edit hook to its agents' clients")
    .option("--agent <name>", "who commits in this worktree (default: any agent that is connected here)")
    .action(async ({ agent }, command) => {
      const { installGuard } = await import("../../local/guard/install.ts");
      print(command, installGuard(process.cwd(), agent), ({ project, agents, pre_commit, edit_hooks }) =>
        [
          `Guarding the project ${project} for ${agents.join(", ") || "the agent in AGENT_BUS_KEY"}.`,
          `Commits: ${pre_commit}`,
          ...edit_hooks.map((hook) => `Edits by ${hook.agent}: ${hook.file}`),
          ...(edit_hooks.length > 0 ? ["Restart the client so that it loads the hook."] : []),
          ...(edit_hooks.some(({ type }) => type === "codex")
            ? ["Codex runs it only once you trust it in /hooks."]
            : []),
        ].join("\n"),
      );
    });

  guard
    .command("uninstall")
    .description("stop guarding this repository, and leave its pre-commit hook as it was")
    .action(async (_options, command) => {
      const { uninstallGuard } = await import("../../local/guard/install.ts");
      print(command, uninstallGuard(process.cwd()), ({ project }) => `No longer guarding the project ${project}.`);
    });

  // The hooks run these.
  guard.command("commit", { hidden: true }).action(async () => {
    const { checkCommit } = await import("../../local/guard/commit.ts");
    const { refusal, warning } = await checkCommit(process.cwd());
    if (warning) console.error(printable(warning));
    if (refusal) await stop(refusal);
  });

  guard
    .command("edit", { hidden: true })
    .requiredOption("--agent <name>")
    .action(async ({ agent }) => {
      const { checkEdit } = await import("../../local/guard/edit.ts");
      const { refusal, answer } = await checkEdit(agent, await text(process.stdin));
      if (answer)
        console.log(JSON.stringify(answer, (_, value) => (typeof value === "string" ? printable(value) : value)));
      if (refusal) await stop(refusal);
    });
}

async function stop(refusal: string) {
  console.error(printable(refusal));
  process.exitCode = (await import("../../local/guard/verdict.ts")).STOP;
}
