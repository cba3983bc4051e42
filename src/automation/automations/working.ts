import { liveRuns } from "#assistant/runs";
import { AwaitingReview } from "#assistant/tools";
import { type ReviewRow, reviewDecided, reviewWithdrawn, withdrawReview } from "#bus/reviews";
import { asBusError, type BusError, causeOf, DAY, MINUTE, SECOND, SERVER } from "#kernel";
import { type Change, type JobRun, job, on } from "#runtime";
import { ownerActor } from "./access.ts";
import { ACTIONS, type Performance, type Progress } from "./actions/index.ts";
import { performReport, queuedReportOf } from "./actions/reporting.ts";
import { echoOf } from "./cycles.ts";
import { announceFiring, endFiring, hindrance, scheduleWork, skipped, WORK_FIRINGS } from "./firing.ts";
import { pause } from "./pausing.ts";
import { type AutomationRow, type FiringRow, findAutomation, findFiring, firingsOf, updateFiring } from "./store.ts";

/** A firing whose server has died is taken up again after this long. */
const LEASE_MS = 5 * MINUTE;
/** How long a firing may wait for a rate limit. */
const PATIENCE_MS = DAY;

type Claim = Pick<Performance, "automation" | "firing" | "isRepeat">;

/** Performs an automation's queued firings, oldest first. */
export const workFirings = job<string>({
  ...WORK_FIRINGS,
  maxAttempts: Number.POSITIVE_INFINITY,
  async run(worker, id) {
    for (;;) {
      const claim = await worker.services.write(SERVER, (change) => claimNext(change, id, worker.signal.aborted));
      if (!claim) return;
      await perform(worker, claim);
    }
  },
});

async function claimNext(change: Change, id: string, isStopping: boolean): Promise<Claim | undefined> {
  const { db, now } = change;
  const automation = await findAutomation(db, id);
  const next = await firingsOf(db, id)
    .select(["id", "status", "due_at", "is_trial"])
    .where("due_at", "is not", null)
    // What it accepted before a pause waits for the person's decision.
    .$if(automation?.state === "paused", (queue) => queue.where("is_trial", "=", 1))
    .orderBy("seq")
    .limit(1)
    .executeTakeFirst();
  if (!next?.due_at || !automation) return undefined;
  if (next.due_at > now || isStopping) return void scheduleWork(change, id, next.due_at);
  const woken = ACTIONS[automation.action_type].wakes?.(JSON.parse(automation.action_config), automation.owner);
  const isOn = automation.state === "on";
  const echo = (isOn || next.is_trial === 1) && (await echoOf(change, automation, woken));
  if (echo) {
    await (isOn ? pause(change, automation, echo) : endFiring(change, automation, next.id, skipped(echo)));
    return claimNext(change, id, isStopping);
  }
  const firing = await updateFiring(db, next.id, { status: "running", due_at: now + LEASE_MS });
  return { automation, firing, isRepeat: next.status === "running" };
}

async function perform({ services, dispatcher, signal }: JobRun, claim: Claim) {
  const { automation, firing } = claim;
  const cause = causeOf(firing);
  const actor = await ownerActor(services.db, automation.owner, cause);

  const settle: Performance["settle"] = (work) =>
    services.write(actor ?? { ...SERVER, cause }, async (change) => {
      const isOurs = (await findFiring(change.db, firing.id))?.due_at === firing.due_at;
      const current = isOurs && (await findAutomation(change.db, automation.id));
      if (current) await record(change, current, firing, await work(change));
    });

  const isOff = automation.state !== "on" && !firing.is_trial;
  const hindered = isOff ? skipped("The automation was switched off first.") : hindrance(automation.owner, actor);
  if (hindered || !actor) return settle(async () => hindered as Progress);
  try {
    const payload = JSON.parse(firing.payload);
    const performance = { ...claim, services, dispatcher, signal, actor, payload, settle };
    const report = queuedReportOf(claim);
    if (report) await performReport(performance, report);
    else await ACTIONS[automation.action_type].perform(performance, JSON.parse(automation.action_config));
  } catch (thrown) {
    const error = asBusError(thrown);
    if (error.cause) services.log.error({ err: error.cause, automation: automation.id }, "automation failed");
    await settle((change) => progressAfter(change, firing, error));
  }
}

async function progressAfter({ db, now }: Change, firing: FiringRow, error: BusError): Promise<Progress> {
  const outcome = [error.message, error.quoted].filter(Boolean).join("\n");
  if (error instanceof AwaitingReview) {
    const review = await db.selectFrom("reviews").select("id").where("id", "=", error.reviewId).executeTakeFirst();
    // A person may have been quicker than this commit.
    if (!review) return { status: "queued", due_at: now };
    return { status: "waiting", review_id: review.id, outcome: "It waits for a person's approval." };
  }
  if (error.code !== "rate_limited" || now > firing.created_at + PATIENCE_MS) return { status: "error", outcome };
  return { status: "queued", due_at: now + Math.max(1, error.retryAfterSeconds ?? 60) * SECOND, outcome };
}

async function record(change: Change, automation: AutomationRow, { id }: FiringRow, progress: Progress) {
  if (!("due_at" in progress || "review_id" in progress || "run_id" in progress))
    return endFiring(change, automation, id, progress);
  const firing = await updateFiring(change.db, id, { due_at: null, outcome: "", ...progress });
  announceFiring(change, "waiting", automation, firing);
}

/** Takes an automation's calls out of Needs you, but for any that another automation or a run waits for too. */
export async function withdrawHeld(change: Change, id: string): Promise<void> {
  const { db } = change;
  const held = db.selectFrom("firings").select("review_id").where("review_id", "is not", null);
  const reviews = await db
    .selectFrom("reviews")
    .select(["kind", "subject"])
    .where("id", "in", held.where("automation_id", "=", id))
    .where("id", "not in", held.where("automation_id", "!=", id))
    .where("id", "not in", liveRuns(db).clearSelect().select("waiting_for").where("waiting_for", "is not", null))
    .execute();
  for (const { kind, subject } of reviews) await withdrawReview(change, kind, subject);
}

/** Each then makes its call again. After a withdrawal, as by a run that shared the review, that asks anew. */
async function resume(change: Change, { review }: { review: ReviewRow }) {
  const resumed = await change.db
    .updateTable("firings")
    .set({ status: "queued", review_id: null, due_at: change.now })
    .where("review_id", "=", review.id)
    .returning("automation_id")
    .execute();
  for (const { automation_id } of resumed) scheduleWork(change, automation_id);
}

export const resumeHeld = [on(reviewDecided, resume), on(reviewWithdrawn, resume)];
