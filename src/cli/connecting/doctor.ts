import { existsSync } from "node:fs";
import type { Command } from "commander";
import { canonicalName } from "#kernel";
import { connectedAgents, listConnections } from "../../local/connections.ts";
import { checkAgent } from "../../local/doctor/agent.ts";
import { checkBus } from "../../local/doctor/bus.ts";
import { print, table } from "../output.ts";
import { loadSettings, locate } from "../settings.ts";

export async function doctor(name: string | undefined, command: Command): Promise<void> {
  const agents = name ? [canonicalName(name)] : connectedAgents();
  const isGuest = !existsSync(locate(command).folder) && listConnections().some(({ isRemote }) => isRemote);
  const findings = name || isGuest ? [] : await checkBus(() => loadSettings(command));
  for (const agent of agents) findings.push(...(await checkAgent(agent)));
  if (agents.length === 0) {
    const detail = "None is connected on this machine. Run `agent-bus connect NAME`.";
    findings.push({ subject: "agents", check: "connections", state: "note", detail });
  }

  const ok = findings.every(({ state }) => state !== "failed");
  const rows = findings.map(({ state, subject, check, detail }) => [state, subject, check, detail]);
  print(command, { ok, findings }, () => table(["STATE", "OF", "CHECK", "DETAIL"], rows));
  if (!ok) process.exitCode = 1;
}
