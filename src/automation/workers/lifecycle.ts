// A job's row is its record, which members read and remote workers claim. Its clock is the runtime's job queue.
import { memberRevoked } from "#bus/members";
import { MINUTE, SECOND } from "#kernel";
import type { Failure } from "#kernel/worker-jobs";
import { ADMINS, type Change, job as defineJob, memberTopic, on, prunes } from "#runtime";
import { allJobs, findJob, isAmong, type JobRow, OPEN, type Step, serverFor, stepsOf } from "./store.ts";

export const LEASE_MS = MINUTE;
const BACKOFF_MS = [30 * SECOND, 2 * MINUTE, 10 * MINUTE];
export const MAX_ATTEMPTS = BACKOFF_MS.length + 1;
/** A job can be retried without end. Its latest steps are kept. */
const MAX_STEPS = 50;

/** Every job's events are on these. They only prompt a look, which has its own rule of access. */
export const JOB_TOPICS = [ADMINS];

export function announce({ emit }: Change, job: Pick<JobRow, "id" | "owner" | "operation" | "status" | "output_id">) {
  const { id, owner, operation, status, output_id: file_id } = job;
  const audience = [memberTopic(owner), ADMINS];
  return emit(`agent_job.${status}`, { subject: id, audience, data: { owner, operation, file_id } });
}

/** Every change of status goes through here, so that the row, its timeline, its event and its clock agree. */
export async function move(change: Change, job: JobRow, step: Omit<Step, "at">, further: Partial<JobRow> = {}) {
  const { db, now } = change;
  const values = {
    status: step.status,
    deadline: null,
    ended_at: isAmong(OPEN, step) ? null : now,
    timeline: JSON.stringify([...stepsOf(job), { ...step, at: now }].slice(-MAX_STEPS)),
    ...further,
  };
  await db.updateTable("worker_jobs").set(values).where("id", "=", job.id).execute();
  const moved: JobRow = { ...job, ...values };
  announce(change, moved);
  watchDeadline(change, moved);
  return moved;
}

export function failAttempt(change: Change, job: JobRow, { reason, transient }: Failure) {
  const step = { by: job.worker ?? undefined, reason };
  const backoffMs = BACKOFF_MS[job.attempts - 1];
  if (!transient) return move(change, job, { ...step, status: "failed" });
  if (backoffMs === undefined) return move(change, job, { ...step, status: "dead_letter" });
  return move(change, job, { ...step, status: "retrying" }, { deadline: change.now + backoffMs });
}

/** The attempt ended through no fault of the job's, so it does not count. */
export const handBack = (change: Change, job: JobRow, reason: string) =>
  move(change, job, { status: "queued", by: job.worker ?? undefined, reason }, { attempts: job.attempts - 1 });

function watchDeadline(change: Change, { id, deadline }: JobRow) {
  if (deadline !== null) change.schedule(meetDeadline, id, { at: deadline, key: id });
}

export const meetDeadline = defineJob<string>({
  kind: "workers.deadline",
  // Without it a job would stay held, or wait, for ever.
  maxAttempts: Number.POSITIVE_INFINITY,
  async run({ services }, id): Promise<void> {
    const seen = await findJob(services.db, id);
    if (!seen?.deadline) return;
    await services.write(serverFor(seen), async (change) => {
      const job = await findJob(change.db, id);
      if (!job?.deadline) return;
      if (job.deadline > change.now) watchDeadline(change, job);
      else if (job.status === "retrying") await move(change, job, { status: "queued" });
      else await failAttempt(change, job, { reason: "The worker stopped answering.", transient: true });
    });
  },
});

export const reactions = [
  on(memberRevoked, async (change, { name }) => {
    for (const job of await allJobs(change.db).where("owner", "=", name).where("status", "in", OPEN).execute()) {
      await move(change, job, { status: "cancelled", reason: "Its owner was removed." });
    }
  }),
  prunes("worker_jobs", ["id"], (row, { cutoff }) => row("ended_at", "<", cutoff)),
];
