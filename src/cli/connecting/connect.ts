import type { Command } from "commander";
import { localUrl, messageOf } from "#kernel";
import type { Admin } from "../../local/admin.ts";
import { SIGNS_IN } from "../../local/agent-types.ts";
import type { Client } from "../../local/clients/client.ts";
import { clientOf } from "../../local/clients/index.ts";
import { copyToClipboard } from "../../local/clipboard.ts";
import { connectWithKey, type Plan, planConnection, registeredType, targetOf, usableKey } from "../../local/connect.ts";
import { busOrigin, type Connection, connectionFile, findConnection } from "../../local/connections.ts";
import { checkHealth } from "../../local/doctor/bus.ts";
import { STANDING_INSTRUCTIONS } from "../../local/wording.ts";
import { print } from "../output.ts";
import { loadSettings } from "../settings.ts";
import { listChanges, listSteps, paragraphs, summarise } from "./report.ts";
import { hasData, withAdmin } from "./with-admin.ts";

interface Options {
  type?: string;
  url?: string;
  project?: boolean;
  dryRun?: boolean;
  copy: boolean;
}

export async function connect(name: string, options: Options, command: Command): Promise<void> {
  const target = targetOf(name, options.project === true);
  const saved = findConnection(target.agent);
  const url = options.url !== undefined ? busOrigin(options.url) : saved?.isRemote ? saved.url : undefined;
  if (options.dryRun && !url && !hasData(loadSettings(command))) {
    return showPlan(command, planConnection(target, localUrl(loadSettings(command)), { asked: options.type }), true);
  }

  await withAdmin(command, url, async (admin) => {
    const key = await usableKey(admin, target.agent);
    const registered = await registeredType(admin, target.agent, key);
    const plan = planConnection(target, admin.url, { asked: options.type, registered });
    if (options.dryRun) return showPlan(command, plan, registered === undefined, key !== undefined);
    if (SIGNS_IN[plan.type] === "oauth") return pair(command, admin, plan);

    const connection = await connectWithKey(admin, plan, key);
    const client = clientOf(plan.type);
    await (client ? showSetUp(command, client, plan) : showKey(command, admin, connection, options.copy));
  });
}

function showPlan(command: Command, { agent, type, url, changes }: Plan, isNew: boolean, hasKey = false) {
  const credential = SIGNS_IN[type] === "oauth" ? "a pairing code" : `a key, and keep it in ${connectionFile(agent)}`;
  const actions = [
    ...(isNew ? [`  register ${agent} as ${type}`] : []),
    ...(hasKey ? [] : [`  make ${credential}`]),
    ...listChanges("set", changes),
  ];
  print(command, { agent, type, url, dry_run: true, changes: summarise(changes) }, () =>
    actions.length > 0
      ? ["Nothing was changed. Without --dry-run, connect would:", ...actions].join("\n")
      : `${agent} is connected, and nothing would change.`,
  );
}

async function pair(command: Command, admin: Admin, { agent, type }: Plan) {
  await admin.call("enrol_agent", { name: agent, type });
  const { code, expires_at } = await admin.call("create_pairing_code", { agent });
  const { steps, mcp_url } = await admin.call("describe_setup", { agent });
  print(command, { code, agent, expires_at, mcp_url, steps }, () =>
    paragraphs([`The pairing code for ${agent} is ${code}. It works once, until ${expires_at}.`], listSteps(steps)),
  );
}

async function showSetUp(command: Command, client: Client, plan: Plan) {
  const { agent, type, url, project, changes } = plan;
  const remedy = "Start it with `agent-bus serve`. If it listens on another port, set PORT and connect again.";
  const steps = [
    ...(await checkHealth(url, remedy).then(
      () => [],
      (error) => [messageOf(error)],
    )),
    ...client.steps(plan),
  ];
  print(command, { agent, type, url, project, changes: summarise(changes), steps }, () =>
    paragraphs(
      [
        `${client.title} is ${agent} on ${url}${project ? `, in ${project}` : ""}. Its key is in ${connectionFile(agent)}.`,
      ],
      changes.length > 0 ? listChanges("set", changes) : ["Its settings needed no change."],
      listSteps(steps),
    ),
  );
}

/** For a client with no file that we could edit. */
async function showKey(command: Command, admin: Admin, { agent, type, url, key }: Connection, mayCopy: boolean) {
  // Someone who has only the agent's key cannot ask for the steps, and needs none but the usual ones.
  const setup = await admin.call("describe_setup", { agent }).catch(() => ({ steps: [], mcp_url: `${url}/mcp` }));
  const usual = [
    "Add a remote MCP server (Streamable HTTP) named agent-bus, with that URL and header.",
    `To have mail wake it, give it a webhook (\`agent-bus set-webhook\`) or run \`agent-bus listen --agent ${agent} --exec CMD\`.`,
    `Add this to its standing instructions:\n\n${STANDING_INSTRUCTIONS}`,
  ];
  const [steps, { mcp_url }] = [setup.steps.length > 0 ? setup.steps : usual, setup];
  print(command, { agent, type, mcp_url, token: key, steps }, () => {
    const shown =
      mayCopy && process.stdout.isTTY && copyToClipboard(key) ? "(the key, which is on your clipboard)" : key;
    return paragraphs([`URL:    ${mcp_url}`, `Header: Authorization: Bearer ${shown}`], listSteps(steps));
  });
}
