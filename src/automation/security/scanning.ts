import { findRun, type Procedure, type RunRow, startProcedure, type Work } from "#assistant/runs";
import { allPolicies } from "#assistant/tools";
import { plural, SERVER } from "#kernel";
import { ADMINS, type Change } from "#runtime";
import type { Db } from "#storage";
import { AREAS } from "./checks/index.ts";
import type { Check, Risk } from "./checks/risk.ts";
import { reconcile } from "./statuses.ts";
import { latestScan, scannedAt } from "./store.ts";
import { startSummary } from "./summarizing.ts";

async function risksIn({ services, dispatcher }: Work, checks: readonly Check[]): Promise<Risk[]> {
  async function tools() {
    const policies = await allPolicies(services.db);
    return (await dispatcher.listedFor(SERVER)).map((tool) => ({ ...tool, policy: policies.of(tool) }));
  }
  const survey = { ...services.view(SERVER), tools };
  return (await Promise.all(checks.map((check) => check(survey)))).flat();
}

/** Findings change in one commit at the end, so a scan that is stopped or fails leaves them as they were. */
export const securityScan: Procedure<null> = {
  name: "security_scan",
  async perform(work) {
    const risks: Risk[][] = [];
    for (const [area, checks] of Object.entries(AREAS))
      risks.push(
        await work.step(
          area,
          () => risksIn(work, checks),
          ({ length }) => plural(length, "finding"),
        ),
      );

    const { opened, fixed } = await work.commit("Record the findings", async (change) => {
      const tally = await reconcile(change, risks.flat());
      await scannedAt.set(change.db, change.now);
      change.emit("security.scanned", { subject: work.run.id, audience: [ADMINS], data: tally });
      await startSummary(change);
      return tally;
    });
    return `${plural(opened, "new finding")}, and ${fixed} fixed.`;
  },
};

export async function findLatestScan(db: Db): Promise<RunRow | undefined> {
  const id = await latestScan.get(db);
  return id === undefined ? undefined : findRun(db, id);
}

/** One at a time, or an earlier scan could undo what a later one recorded. Gives the id of the run. */
export async function startScan(change: Change): Promise<string> {
  const latest = await findLatestScan(change.db);
  if (latest?.ended_at === null) return latest.id;
  const { id } = await startProcedure(change, securityScan, null, { actsFor: change.actor.name });
  await latestScan.set(change.db, id);
  return id;
}
