import { ASSISTANT, requireHostedAgent } from "#assistant/agents";
import type { Spending } from "#assistant/usage";
import { memberRevoked } from "#bus/members";
import { reviewDecided, withdrawReview } from "#bus/reviews";
import { newId, SERVER } from "#kernel";
import { ADMINS, type Change, hook, memberTopic, on, prunes, roomTopic } from "#runtime";
import type { RunSpec } from "./spec.ts";
import { findRunByKey, liveRuns, optionsOf, parentOf, type Reason, type RunRow, updateRun } from "./store.ts";

export const ADVANCE_RUN = { kind: "runs.advance" };

/** Once for each run, however it ended. */
export const runEnded = hook<RunRow>("run ended");

/** No member hears this topic. It serves whoever waits on one run. */
export const runTopic = (id: string) => `~${id}`;

type Announced = Pick<RunRow, "id" | "agent" | "member" | "room" | "thread_id" | "trigger" | "status" | "subject">;

export function announce(
  { emit }: Change,
  verb: string,
  { id, agent, member, room, thread_id, trigger, status, subject }: Announced,
): number {
  const audience = [runTopic(id), memberTopic(member), ADMINS, ...(room === null ? [] : [roomTopic(room)])];
  const parent = parentOf({ subject });
  const data = { agent, trigger, status, room, thread_id, ...(parent && { parent }) };
  return emit(`run.${verb}`, { subject: id, audience, data });
}

/** A conversation is one lane, so that each of its runs sees the answer of the one before. */
export const scheduleRun = (change: Change, { id, thread_id }: RunRow, at = change.now) =>
  change.schedule(ADVANCE_RUN, id, { at, key: id, lane: thread_id ?? id });

/** The run commits with the change that asks for it. Whether the actor may ask is for the caller to check. */
export async function startRun(change: Change, spec: RunSpec): Promise<RunRow> {
  const { db, actor, now } = change;
  const earlier = spec.key && (await findRunByKey(db, spec.key));
  if (earlier) return earlier;

  const {
    trigger,
    actsFor,
    agent: named,
    subject = null,
    key,
    message,
    taskId,
    cause = actor.cause,
    ...options
  } = spec;
  const agent = named ?? (options.procedure ? SERVER.name : ASSISTANT);
  if (agent !== SERVER.name || !options.procedure) await requireHostedAgent(db, agent);
  const place = { thread_id: message?.thread_id ?? null, room: message?.room ?? null };
  const identity = { id: newId("run"), trigger, agent, member: actsFor, status: "queued", subject, ...place } as const;
  const run = await db
    .insertInto("runs")
    .values({
      ...identity,
      ...{ key, message_id: message?.id, task_id: taskId },
      ...{ claim: 0, steps: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0, text: "" },
      seq: announce(change, "started", identity),
      depth: cause.depth + 1,
      untrusted: cause.untrusted ? 1 : 0,
      spec: JSON.stringify(options),
      created_at: now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  scheduleRun(change, run);
  return run;
}

type Ending = { text: string } | { reason: Reason; error: string; text?: string | undefined };

/** `before` must be live, and read in this change. */
export async function endRun(change: Change, before: RunRow, ending: Ending): Promise<RunRow> {
  const { db, now } = change;
  const failure = "reason" in ending ? { reason: ending.reason, error: ending.error } : undefined;
  const status = !failure ? "done" : failure.reason === "stopped" ? "stopped" : "failed";
  const run = await updateRun(db, before.id, {
    ...failure,
    ...(optionsOf(before).procedure && (await takeChildrenAlong(change, before))),
    status,
    text: ending.text ?? before.text,
    waiting_for: null,
    ended_at: now,
  });
  const steps = db.updateTable("run_steps").where("run_id", "=", run.id);
  await steps.set({ exact: null }).execute();
  await steps.set({ state: "skipped" }).where("state", "in", ["pending", "waiting"]).execute();
  await steps.set({ state: "unknown" }).where("state", "=", "started").execute();

  if (before.waiting_for) await withdrawIfUnwanted(change, before.waiting_for);
  announce(change, "ended", run);
  await wakeParent(change, run);
  await change.trigger(runEnded, run);
  return run;
}

/** For when what started them is deleted. */
export async function stopRunsOf(change: Change, subject: string, error: string): Promise<void> {
  for (const run of await liveRuns(change.db).where("subject", "=", subject).execute())
    await endRun(change, run, { reason: "stopped", error });
}

/** Only one that waits for this very run: scheduling another would cut short its step, or its pause before a retry. */
async function wakeParent(change: Change, run: RunRow) {
  if (parentOf(run) === null) return;
  for (const { id } of await waitingFor(change, run.id))
    scheduleRun(change, await updateRun(change.db, id, { waiting_for: null }));
}

/** Ends the runs that a procedure has begun. Gives its spending, with that of those which it has not counted yet. */
async function takeChildrenAlong(change: Change, run: RunRow): Promise<Spending> {
  const { db } = change;
  const counted = db.selectFrom("run_steps").select("input").where("run_id", "=", run.id).where("kind", "=", "run");
  const children = db.selectFrom("runs").selectAll().where("subject", "=", run.id).where("id", "not in", counted);
  const uncounted = await children.execute();
  for (const child of uncounted.filter(({ ended_at }) => ended_at === null))
    await endRun(change, child, { reason: "stopped", error: "The run that this was part of has ended." });
  const total = (field: keyof Spending) => uncounted.reduce((sum, child) => sum + child[field], run[field]);
  return { input_tokens: total("input_tokens"), output_tokens: total("output_tokens"), cost_usd: total("cost_usd") };
}

const waitingFor = ({ db }: Change, id: string) => liveRuns(db).where("waiting_for", "=", id).execute();

/** Two runs that make the same call share its review. */
async function withdrawIfUnwanted(change: Change, reviewId: string) {
  const review = await change.db.selectFrom("reviews").selectAll().where("id", "=", reviewId).executeTakeFirst();
  if (review && (await waitingFor(change, reviewId)).length === 0)
    await withdrawReview(change, review.kind, review.subject);
}

/** Each then makes its call again. */
async function resumeRuns(change: Change, reviewId: string) {
  for (const { id } of await waitingFor(change, reviewId)) {
    const run = await updateRun(change.db, id, { status: "queued", waiting_for: null });
    announce(change, "resumed", run);
    scheduleRun(change, run);
  }
}

export const lifecycle = [
  on(reviewDecided, (change, { review }) => resumeRuns(change, review.id)),

  on(memberRevoked, async (change, { name }) => {
    const theirs = liveRuns(change.db).where((run) => run("agent", "=", name).or("member", "=", name));
    // Newest first, or a procedure would have taken along a run that is still to come here.
    for (const run of (await theirs.execute()).reverse())
      await endRun(change, run, { reason: "stopped", error: `${name} was removed.` });
  }),

  // A run that was blocked is what keeps its message out of later runs.
  prunes("runs", ["id"], (row, { cutoff }) =>
    row("ended_at", "<", cutoff).and(row("reason", "is distinct from", "blocked").or("message_id", "is", null)),
  ),
];
