import type { Command } from "commander";
import type { OutputOf } from "#app";
import { commaList, print, table } from "../output.ts";
import { withCaller } from "../with-app.ts";

export function addOAuthCommands(program: Command): void {
  program
    .command("setup <name>")
    .description("show the steps that connect an agent, without making a code or key")
    .option("--callback <url>", "first add this redirect URI to the agent's static OAuth client")
    .action(async (agent, { callback }, command) => {
      const { unanswered: _, ...setup } = await withCaller(command, async (call) => {
        if (callback !== undefined) await call("add_oauth_callback", { agent, url: callback });
        return call("describe_setup", { agent });
      });
      print(command, setup, () =>
        [
          ...(callback === undefined ? [] : [`The client ${setup.client_id} now accepts that callback.\n`]),
          `${setup.agent} (${setup.type}) connects to ${setup.mcp_url} with ${setup.connects === "key" ? "a key" : "OAuth"}.`,
          ...setup.steps.map((step, index) => `${index + 1}. ${step}`),
          `For ${setup.connects === "key" ? "a key" : "a pairing code"}, run: agent-bus connect ${setup.agent}`,
        ].join("\n"),
      );
    });

  program
    .command("via <name> [other]")
    .description("let another agent's OAuth connection also act as this agent, or show whose does")
    .option("--clear", "end that")
    .action(async (name, other, { clear }, command) => {
      if (clear && other !== undefined) throw new Error("Name another agent or give --clear, not both.");
      const { agent, via } = await withCaller<{ agent: string; via: string | null }>(command, (call) =>
        clear || other !== undefined
          ? call("set_via", { agent: name, via: other })
          : call("describe_setup", { agent: name }),
      );
      print(command, { agent, via }, () =>
        via ? `${via}'s connection may also act as ${agent}.` : `${agent} shares no other agent's connection.`,
      );
    });

  program
    .command("demo")
    .description("watch scripted agents trade requests on throwaway data, then approve their plan")
    .action(async (_options, command) => (await import("../demo/index.ts")).runDemo(command));

  addGrantCommands(program.command("grants").description("list and revoke OAuth connections"));
  addClientCommands(program.command("oauth-clients").description("list, set and remove static OAuth clients"));
}

function addGrantCommands(grants: Command) {
  grants
    .command("list")
    .description("list the OAuth connections")
    .option("--agent <name>", "only this agent's")
    .action(async (options, command) => {
      const { grants: found } = await withCaller(command, (call) => call("list_grants", options));
      const rows = found.map((grant) => [
        grant.id,
        grant.agent,
        grant.redirect_host,
        grant.client_name ?? grant.client_id,
        grant.refreshed_at ?? "never",
        grant.suspended ? `suspended: ${grant.suspended}` : "active",
      ]);
      print(command, { grants: found }, () => table(["ID", "AGENT", "HOST", "CLIENT", "REFRESHED", "STATE"], rows));
    });

  grants
    .command("revoke <id>")
    .description("end one connection")
    .action(async (grant, _options, command) => {
      const { id, agent, revoked } = await withCaller(command, (call) => call("revoke_grant", { id: grant }));
      print(command, { id, agent, revoked }, () => `Revoked ${id}, which acted as ${agent}.`);
    });
}

const clientTable = (clients: OutputOf<"list_oauth_clients">["clients"]) =>
  table(
    ["CLIENT ID", "AGENTS", "REDIRECT URIS"],
    clients.map((client) => [client.client_id, client.agents.join() || "-", client.redirect_uris.join(" ") || "-"]),
  );

function addClientCommands(clients: Command) {
  clients
    .command("list")
    .description("list the static clients")
    .action(async (_options, command) => {
      const { clients: found } = await withCaller(command, (call) => call("list_oauth_clients", {}));
      print(command, { clients: found }, () => clientTable(found));
    });

  clients
    .command("set <id>")
    .description("create or replace a static client")
    .requiredOption("--agents <a,b>", "whom its connections may act as", commaList)
    .option("--callback <url...>", "its redirect URIs")
    .action(async (client_id, { agents, callback }, command) => {
      const { client } = await withCaller(command, (call) =>
        call("set_oauth_client", { client_id, agents, redirect_uris: callback }),
      );
      print(command, client, () => clientTable([client]));
    });

  clients
    .command("remove <id>")
    .description("remove a static client and end its connections")
    .action(async (id, _options, command) => {
      const { client_id, grants_ended } = await withCaller(command, (call) =>
        call("remove_oauth_client", { client_id: id }),
      );
      print(command, { client_id, grants_ended }, () => `Removed ${client_id}. Connections ended: ${grants_ended}.`);
    });
}
