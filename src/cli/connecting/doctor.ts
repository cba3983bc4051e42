import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Caller, OutputOf } from "#app";
import { removedItsWaker } from "#bus/wakers";
import { canonicalName, MAX_PAGE_ROWS } from "#kernel";
import { connectedAgents, listConnections } from "../../local/connections.ts";
import { checkAgent } from "../../local/doctor/agent.ts";
import { checkBus } from "../../local/doctor/bus.ts";
import type { Finding } from "../../local/doctor/finding.ts";
import { print, table } from "../output.ts";
import { loadSettings, locate } from "../settings.ts";
import { withCaller } from "../with-app.ts";
import { hasData } from "./with-admin.ts";

export async function doctor(name: string | undefined, command: Command): Promise<void> {
  const agents = name ? [canonicalName(name)] : connectedAgents();
  const isGuest = !existsSync(locate(command).folder) && listConnections().some(({ isRemote }) => isRemote);
  const findings = name || isGuest ? [] : await checkBus(() => loadSettings(command));
  if (findings.some(({ check, state }) => check === "server" && state === "ok"))
    findings.push(...(await checkWakers(command)));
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

/** By its latest delivery. A test would be surer, but a routine's starts a session. */
async function checkWakers(command: Command): Promise<Finding[]> {
  if (!hasData(loadSettings(command))) return [];
  return withCaller(command, async (call) => {
    const findings: Finding[] = [];
    const { wakers } = await call("list_wakers", {});
    for (const { member, kind } of wakers) {
      const latest = (await call("list_wakes", { name: member })).wakes.find(({ waker }) => waker === kind);
      const about = { subject: member, check: `${kind} waker` };
      const remedy = "Mend its receiver or its settings, and run `agent-bus test-waker`.";
      if (!latest) findings.push({ ...about, state: "note", detail: "Never used. `agent-bus test-waker` tries it." });
      else if (!latest.error || latest.state === "delivered")
        findings.push({ ...about, state: "ok", detail: `its latest wake-up is ${latest.state}` });
      else
        findings.push({ ...about, state: "failed", detail: `Its latest wake-up failed (${latest.error}). ${remedy}` });
    }
    return [...findings, ...(await findRemovedWebhooks(call, wakers))];
  });
}

const WEBHOOKS = [
  { kind: "webhook", origin: "admin", remedy: "run `agent-bus set-webhook`" },
  { kind: "owner-url", origin: "settings", remedy: "restart the server, which reads OWNER_NOTIFY_URL again" },
];

/** Only the log of wake-ups remembers one. It is a note, because its receiver may have meant it, and no command clears it. */
async function findRemovedWebhooks(call: Caller, wakers: OutputOf<"list_wakers">["wakers"]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { name, revoked_at } of (await call("list_members", {})).members) {
    if (revoked_at !== null) continue;
    const { wakes } = await call("list_wakes", { name, limit: MAX_PAGE_ROWS });
    for (const { kind, origin, remedy } of WEBHOOKS) {
      const isReplaced = wakers.some((waker) => waker.member === name && waker.origin === origin);
      const wasRemoved = wakes.some((wake) => wake.waker === kind && removedItsWaker(wake));
      if (isReplaced || !wasRemoved) continue;
      const detail = `It answered HTTP 410, so it was removed. To have it back, mend its receiver and ${remedy}.`;
      findings.push({ subject: name, check: `${kind} waker`, state: "note", detail });
    }
  }
  return findings;
}
