import type { Command } from "commander";
import { stopSignal } from "../stopping.ts";

export function addLocalCommands(program: Command): void {
  program
    .command("connect <name>")
    .description("register an agent if need be, and set its client up")
    .option("--type <type>", "claude-code, codex, gemini, cursor, claude-desktop, grok, ... (default: from the name)")
    .option("--url <url>", "a bus on another machine; needs its ADMIN_SECRET, or the agent's key in AGENT_BUS_KEY")
    .option("--project", "make this agent the client's identity in the current folder only")
    .option("--dry-run", "show what would change, and change nothing")
    .option("--no-copy", "print a key that you must paste somewhere, instead of copying it to the clipboard")
    .action(async (name, options, command) =>
      (await import("../connecting/connect.ts")).connect(name, options, command),
    );

  program
    .command("disconnect <name>")
    .description("undo connect, and revoke the key that it made; the agent and its mail stay")
    .option("--project", "the agent that `connect NAME --project` made in the current folder")
    .option("--dry-run", "show what would change, and change nothing")
    .action(async (name, options, command) =>
      (await import("../connecting/disconnect.ts")).disconnect(name, options, command),
    );

  program
    .command("doctor [name]")
    .description("check each link from settings to wake-up, and say how to mend what is broken")
    .action(async (name, _options, command) => (await import("../connecting/doctor.ts")).doctor(name, command));

  withAccess(program.command("listen"))
    .description("run a command whenever mail comes, with the mail on its standard input")
    .requiredOption("--exec <command>", "a line for your shell, such as 'claude -p'")
    .action(async (options) => {
      const [{ chooseAccess }, { listen }] = await Promise.all([
        import("../../local/connections.ts"),
        import("../../local/listen.ts"),
      ]);
      await listen(chooseAccess(options), { command: options.exec, signal: stopSignal(), log: console.error });
    });

  withAccess(program.command("channel"))
    .description("serve the bus's tools over stdio, and push mail into a Claude Code session")
    .option("--no-push", "serve the tools only")
    .action(async (options) => {
      const [{ chooseAccess }, { serveChannel }] = await Promise.all([
        import("../../local/connections.ts"),
        import("../../local/channel.ts"),
      ]);
      await serveChannel(chooseAccess(options), options);
    });

  addClientCommands(program);
}

const withAccess = (command: Command) =>
  command
    .option("--agent <name>", "an agent that is connected on this machine (default: the only one)")
    .option("--url <url>", "the bus's address, for the key in AGENT_BUS_KEY (default: AGENT_BUS_URL)");

/** Clients and hooks run these. `hook` itself is started by main.ts, without the parser. */
function addClientCommands(program: Command) {
  program
    .command("codex-waiter <agent> <thread> <pid>", { hidden: true })
    .action(async (agent, thread, pid) =>
      (await import("../../local/hooks/codex.ts")).keepWakingCodex(agent, thread, Number(pid)),
    );

  program
    .command("headers", { hidden: true })
    .requiredOption("--agent <name>")
    .action(async ({ agent }) => {
      const { key } = (await import("../../local/connections.ts")).requireConnection(agent);
      console.log(JSON.stringify({ Authorization: `Bearer ${key}` }));
    });
}
