import { Argument, type Command } from "commander";
import { print, table } from "../output.ts";
import { withCaller } from "../with-app.ts";

export function addPeopleCommands(program: Command): void {
  addRoleCommands(program.command("people").description("list people, set their roles and remove them"));
  addInviteCommands(program.command("invites").description("create, list and end invite links"));

  program
    .command("time-zone [zone]")
    .description("show the workspace's time zone, or set it to one such as Europe/Berlin")
    .action(async (zone, _options, command) => {
      const { time_zone, today } = await withCaller(command, (call) =>
        zone === undefined ? call("get_preferences", {}) : call("set_time_zone", { time_zone: zone }),
      );
      print(command, { time_zone, today }, () => `The time zone is ${time_zone}, where today is ${today}.`);
    });
}

function addRoleCommands(group: Command) {
  group
    .command("list")
    .description("list the people and their roles")
    .action(async (_options, command) => {
      const { people } = await withCaller(command, (call) => call("list_people", {}));
      const rows = people.map(({ name, role, removed_at, last_seen, display_name }) => [
        name,
        removed_at ? "removed" : role,
        last_seen ?? "never",
        display_name ?? "",
      ]);
      print(command, { people }, () => table(["NAME", "ROLE", "LAST SEEN", "DISPLAY NAME"], rows));
    });

  group
    .command("role <name>")
    .addArgument(new Argument("<role>").choices(["admin", "member"]))
    .description("make a person an admin or a member")
    .action(async (name, role, _options, command) => {
      const { person } = await withCaller(command, (call) => call("set_role", { name, role }));
      print(command, person, () => `${person.name} is ${role === "admin" ? "an administrator" : "a member"}.`);
    });

  group
    .command("remove <name>")
    .description("end a person's access for good; what they shared stays")
    .action(async (person, _options, command) => {
      const { name, removed } = await withCaller(command, (call) => call("remove_person", { name: person }));
      print(command, { name, removed }, () => `Removed ${name}. The name cannot be used again.`);
    });
}

function addInviteCommands(group: Command) {
  group
    .command("create [label]")
    .description("print a link at which people join as members")
    .option("--days <n>", "how long it lasts (default: 7; 0 for no end)")
    .option("--max-uses <n>", "how many people may join by it (default: 1; 0 for no limit)")
    .action(async (label, { days, maxUses }, command) => {
      const { invite, url } = await withCaller(command, (call) =>
        call("create_invite", { label, days, max_uses: maxUses }),
      );
      const limits = `Uses: ${invite.max_uses ?? "no limit"}. Expires: ${invite.expires_at ?? "never"}.`;
      print(command, { ...invite, url }, () => `Copy this link now. It is not shown again. ${limits}\n${url}`);
    });

  group
    .command("list")
    .description("list the invites")
    .action(async (_options, command) => {
      const { invites } = await withCaller(command, (call) => call("list_invites", {}));
      const rows = invites.map(({ id, status, uses, max_uses, expires_at, label }) => [
        id,
        status,
        max_uses === null ? String(uses) : `${uses} of ${max_uses}`,
        expires_at ?? "never",
        label,
      ]);
      print(command, { invites }, () => table(["ID", "STATUS", "USED", "EXPIRES", "LABEL"], rows));
    });

  for (const state of ["off", "on"]) {
    group
      .command(`${state} <id>`)
      .description(`turn an invite ${state}`)
      .action(async (id, _options, command) => {
        const { invite } = await withCaller(command, (call) => call("switch_invite", { id, enabled: state === "on" }));
        print(command, invite, () => `The status of ${invite.id} is ${invite.status}.`);
      });
  }
}
