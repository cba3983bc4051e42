import { z } from "zod";
import { untilEnded, WaitSeconds } from "#assistant/runs";
import { actsForAdmin } from "#bus/members";
import { DecisionNote } from "#bus/reviews";
import { conflict, forbidden } from "#kernel";
import { type Change, operation, type View } from "#runtime";
import { Finding, presentFinding, Report, report, Status } from "./report.ts";
import { startScan } from "./scanning.ts";
import { dismiss, promote, reopen } from "./statuses.ts";
import { type FindingRow, requireFinding } from "./store.ts";

const reading = { who: "member", toolset: "automation" } as const;
// Not `admin`: the command line counts as one, and an agent beside the server could then silence a finding.
const deciding = { who: "person", toolset: "automation", effect: "write", output: Finding } as const;

const Key = z.object({ key: z.string().min(1).max(500) });

/** Also an administrator's key, automation or run, which is how a scan is scheduled. */
async function checkAdministrator(view: View) {
  if (!(await actsForAdmin(view)))
    throw forbidden("Only an administrator can scan the server, or see and decide what was found. Ask one.");
}

export const runSecurityScan = operation({
  ...reading,
  name: "run_security_scan",
  summary:
    "Check how the server is set up: keys, network, tools, secrets, sharing and automations. Gives the open findings, the worst first. For administrators.",
  http: "POST /security/scans",
  // It waits for its run, which a write could not.
  effect: "external",
  input: z.object({ wait_seconds: WaitSeconds.default(20).describe("Wait this long for it to end. Default 20") }),
  output: Report,
  async run(session, { wait_seconds }) {
    await checkAdministrator(session);
    const id = await session.services.write(session.actor, startScan);
    await untilEnded(session, [id], wait_seconds);
    return report(session, "open");
  },
});

export const listSecurityFindings = operation({
  ...reading,
  name: "list_security_findings",
  summary:
    "List what security scans have found, the worst first. While more is true, pass next_offset as offset. For administrators.",
  http: "GET /security/findings",
  effect: "read",
  input: z.object({ status: Status.default("open").describe("Default open"), offset: z.int().min(0).default(0) }),
  output: Report,
  async run(view, { status, offset }) {
    await checkAdministrator(view);
    return report(view, status, offset);
  },
});

async function requireIn(change: Change, key: string, ...statuses: FindingRow["status"][]) {
  await checkAdministrator(change);
  const finding = await requireFinding(change.db, key);
  if (!statuses.includes(finding.status)) throw conflict(`That finding is already ${finding.status}.`);
  return finding;
}

export const dismissFinding = operation({
  ...deciding,
  name: "dismiss_security_finding",
  summary: "Accept a finding's risk. Later scans leave it dismissed, unless it becomes more severe.",
  http: "POST /security/findings/dismiss",
  input: Key.extend({ note: DecisionNote }),
  run: async (change, { key, note }) =>
    presentFinding(await dismiss(change, await requireIn(change, key, "open"), note)),
});

export const promoteFinding = operation({
  ...deciding,
  name: "promote_security_finding",
  summary: "Put a finding on the features board as an idea, where every member can read it.",
  http: "POST /security/findings/promote",
  input: Key,
  run: async (change, { key }) =>
    presentFinding(await promote(change, await requireIn(change, key, "open", "dismissed"))),
});

export const reopenFinding = operation({
  ...deciding,
  name: "reopen_security_finding",
  summary: "Take back the decision on a finding. Its idea, if it has one, stays on the features board.",
  http: "POST /security/findings/reopen",
  input: Key,
  run: async (change, { key }) =>
    presentFinding(await reopen(change, await requireIn(change, key, "dismissed", "promoted"))),
});
