import type { Command } from "commander";
import { commaList, print, table } from "../output.ts";
import { withCaller } from "../with-app.ts";

const SHOWN_ONCE = "Save this key now. It is not shown again.";

export function addMemberCommands(program: Command): void {
  program
    .command("register")
    .description("add an agent and show its key once")
    .requiredOption("--name <name>", "what the others call it")
    .option("--description <text>", "what it is good for")
    .option("--type <type>", "inbox (the default), claude-code, codex, gemini, cursor, ...")
    .option("--toolsets <a,b>", "bus (the default), workspace, assistant, automation", commaList)
    .action(async (options, command) => {
      const { name, id, token } = await withCaller(command, (call) => call("register_agent", options));
      print(command, { name, id, token }, () => `${SHOWN_ONCE}\nname: ${name}\nid: ${id}\ntoken: ${token}`);
    });

  program
    .command("revoke")
    .description("end an agent's keys and hide it; its messages stay")
    .requiredOption("--name <name>")
    .action(async (options, command) => {
      const { name, revoked } = await withCaller(command, (call) => call("revoke_agent", options));
      print(command, { name, revoked }, () => `Revoked ${name}. Register the name again for a new key.`);
    });

  program
    .command("list")
    .description("list the members")
    .action(async (_options, command) => {
      const { members } = await withCaller(command, (call) => call("list_members", {}));
      const rows = members.map((member) => [
        member.name,
        member.type,
        member.revoked_at ? "revoked" : member.paused ? "paused" : member.status,
        member.last_seen ?? "never",
        member.description,
      ]);
      print(command, { members }, () => table(["NAME", "TYPE", "STATUS", "LAST SEEN", "DESCRIPTION"], rows));
    });

  program
    .command("ensure-owner")
    .description("create the person named by OWNER_NAME, if need be")
    .action(async (_options, command) => {
      const { name, id, removed } = await withCaller(command, (call) => call("ensure_owner", {}));
      if (removed) throw new Error(`${name} was removed. Set OWNER_NAME to another name.`);
      print(command, { name, id }, () => `The owner is ${name}.`);
    });

  program
    .command("password-link [name]")
    .description("print a one-time link at which a person chooses a password (default: the owner)")
    .action(async (person, _options, command) => {
      const { name, url, expires_at } = await withCaller(command, (call) =>
        call("create_password_link", { name: person }),
      );
      print(
        command,
        { name, url, expires_at },
        () => `${name} can choose a password here, once, until ${expires_at}:\n${url}`,
      );
    });

  program
    .command("seed-room")
    .description("make sure that a room exists and holds these members")
    .requiredOption("--name <room>")
    .requiredOption("--members <a,b>", "names, separated by commas", commaList)
    .option("--invite-only", "hide it from those who are not in it")
    .option("--no-invite-only", "let any member join it")
    .action(async ({ inviteOnly, ...options }, command) => {
      const { room } = await withCaller(command, (call) => call("seed_room", { ...options, invite_only: inviteOnly }));
      print(command, room, () => `#${room.name}: ${room.members.join(", ")}`);
    });

  addKeyCommands(program.command("keys").description("create, list and revoke keys"));
}

function addKeyCommands(keys: Command) {
  keys
    .command("create <name>")
    .description("make a further key for a member")
    .requiredOption("--agent <name>", "whose key it is; may be a person")
    .option("--allow <a,b>", "other agents that it may act as", commaList)
    .action(async (keyName, options, command) => {
      const { name, agent, token } = await withCaller(command, (call) =>
        call("create_key", { ...options, name: keyName }),
      );
      print(command, { name, agent, token }, () => `${SHOWN_ONCE}\nname: ${name}\nagent: ${agent}\ntoken: ${token}`);
    });

  keys
    .command("list")
    .description("list the keys in force")
    .action(async (_options, command) => {
      const { keys: found } = await withCaller(command, (call) => call("list_keys", {}));
      const rows = found.map((key) => [key.name, key.agent, key.allow.join() || "-", key.last_used_at ?? "never"]);
      print(command, { keys: found }, () => table(["NAME", "AGENT", "ALSO AS", "LAST USED"], rows));
    });

  keys
    .command("revoke <name>")
    .description("end one key")
    .action(async (keyName, _options, command) => {
      const { name, revoked } = await withCaller(command, (call) => call("revoke_key", { name: keyName }));
      print(command, { name, revoked }, () => `Revoked the key ${name}.`);
    });
}
