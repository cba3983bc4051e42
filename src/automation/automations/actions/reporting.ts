// What becomes of a firing when its run ends, and of the answer that it owes to someone.
import { type RunRow, runEnded } from "#assistant/runs";
import { policyOf } from "#assistant/tools";
import { BusError, causeOf } from "#kernel";
import { type Change, on } from "#runtime";
import { ownerActor } from "../access.ts";
import { announceFiring, type Ending, endFiring, scheduleWork } from "../firing.ts";
import { type AutomationRow, extrasOf, type FiringRow, findAutomation, updateFiring } from "../store.ts";
import type { Performance } from "./action.ts";
import { clearToTell, tell, toolFor } from "./members.ts";

interface Report {
  to: string;
  subject: string;
  text: string;
}

export const followRun = on(runEnded, async (change, run) => {
  const { db } = change;
  const firing = await db.selectFrom("firings").selectAll().where("run_id", "=", run.id).executeTakeFirst();
  const automation = firing && (await findAutomation(db, firing.automation_id));
  if (!automation) return;
  const end = (ending: Ending) => endFiring(change, automation, firing.id, ending);
  if (run.status !== "done") return end(failureOf(run));

  const to = extrasOf(firing).reportTo;
  const actor = to && (await ownerActor(db, automation.owner, causeOf(firing)));
  if (!actor) return end({ status: "ok", outcome: run.text });
  if ((await policyOf(db, toolFor(to))) !== "on") return queueReport(change, automation, firing, run.text);
  return end(
    await send(change.actingAs({ ...actor, via: "server" }), { to, subject: automation.name, text: run.text }),
  );
});

function failureOf({ reason, status, error }: RunRow): Ending {
  return {
    status: reason === "blocked" ? "blocked" : status === "stopped" ? "skipped" : "error",
    outcome: error ?? "",
  };
}

/** Back into the queue, where a firing can wait for a person. */
async function queueReport(change: Change, automation: AutomationRow, firing: FiringRow, answer: string) {
  const extras = JSON.stringify({ ...extrasOf(firing), answer });
  const queued = await updateFiring(change.db, firing.id, { status: "queued", due_at: change.now, extras });
  announceFiring(change, "waiting", automation, queued);
  scheduleWork(change, automation.id);
}

/** The report that is all that is left of this firing, if it is that far. */
export function queuedReportOf({ automation, firing }: Pick<Performance, "automation" | "firing">): Report | undefined {
  const { reportTo: to, answer: text } = extrasOf(firing);
  return to === undefined || text === undefined ? undefined : { to, subject: automation.name, text };
}

export async function performReport(performance: Performance, report: Report): Promise<void> {
  const refused = await clearToTell(performance, report).catch((error) => unsent(error, report));
  await performance.settle(
    async (change) => refused ?? send(change.actingAs({ ...change.actor, via: "server" }), report),
  );
}

const send = (asOwner: Change, report: Report) =>
  tell(asOwner, report).then(
    (): Ending => ({ status: "ok", outcome: report.text }),
    (error) => unsent(error, report),
  );

function unsent(error: unknown, { text }: Report): Ending {
  if (!(error instanceof BusError) || !["not_found", "forbidden"].includes(error.code)) throw error;
  return { status: "error", outcome: `The answer could not be sent. ${error.message}\n\n${text}` };
}
