import { conflict, forbidden, newId } from "#kernel";
import { type Assignment, type Claim, capabilityOf, type Failure, JOB_OPERATIONS } from "#kernel/worker-jobs";
import { type Change, lookUntil, type Services } from "#runtime";
import type { Db } from "#storage";
import { failAttempt, handBack, JOB_TOPICS, LEASE_MS, move } from "./lifecycle.ts";
import { noteSeen, workerWith } from "./roster.ts";
import { allJobs, findJob, HELD, isAmong, type JobRow, serverFor, type WorkerRow } from "./store.ts";

/** One request of a worker. */
export interface Visit {
  services: Services;
  worker: WorkerRow;
  signal?: AbortSignal;
}

export const lostLease = () => conflict("This worker does not hold that job now. Drop it, and claim another.");

/** The job whose latest attempt this was, whether or not it goes on. */
export const jobUnder = (db: Db, { name }: WorkerRow, lease: string) =>
  allJobs(db).where("lease", "=", lease).where("worker", "=", name).executeTakeFirst();

/** A lease ends at its deadline, even if nothing has recorded that yet. */
export function checkHeld(job: JobRow | undefined, now: number): JobRow {
  if (job && isAmong(HELD, job) && (job.deadline ?? 0) > now) return job;
  throw lostLease();
}

export const heldJob = async ({ services, worker }: Visit, lease: string) =>
  checkHeld(await jobUnder(services.db, worker, lease), services.clock());

/** Asks again under the write lock, so that nothing is stored by a worker that has lost the job. */
export async function changeHeld<T>(visit: Visit, lease: string, work: (change: Change, job: JobRow) => Promise<T>) {
  return visit.services.write(serverFor(await heldJob(visit, lease)), async (change) =>
    work(change, checkHeld(await jobUnder(change.db, visit.worker, lease), change.now)),
  );
}

/** The oldest first. A paused member may not write, so their jobs wait. */
async function takeNext({ services, worker }: Visit, known: readonly string[]): Promise<JobRow | undefined> {
  const { db, write } = services;
  const operations = JOB_OPERATIONS.filter((name) => capabilityOf(name) === worker.capability && known.includes(name));
  const queue = allJobs(db)
    .where("status", "=", "queued")
    .where("operation", "in", operations)
    .where("owner", "not in", db.selectFrom("members").select("name").where("paused_at", "is not", null))
    .orderBy("seq")
    .limit(1);

  while (operations.length > 0) {
    // Read first: an idle worker should not take the write lock.
    const next = await queue.executeTakeFirst();
    if (!next) break;
    const outcome = await write(serverFor(next), async (change) => {
      if (!(await workerWith(change.db, worker.key_hash))) return undefined;
      const job = await findJob(change.db, next.id);
      if (job?.status !== "queued") return "taken";
      const hold = { worker: worker.name, lease: newId("lease"), deadline: change.now + LEASE_MS };
      return move(change, job, { status: "claimed", by: worker.name }, { ...hold, attempts: job.attempts + 1 });
    });
    if (outcome !== "taken") return outcome;
  }
  return undefined;
}

export async function claimJob(visit: Visit, claim: Claim): Promise<Assignment | null> {
  const { services, worker, signal } = visit;
  if (claim.capability !== worker.capability) {
    throw forbidden(
      `This key is for ${worker.capability} jobs. Run \`agent-bus worker ${worker.capability}\` with it.`,
    );
  }
  await noteSeen(services, worker, claim);
  const job = await lookUntil(services, {
    seconds: claim.wait_seconds,
    signal,
    topics: JOB_TOPICS,
    wants: ({ type }) => type === "agent_job.queued",
    look: () => takeNext(visit, claim.operations),
    isSettled: (taken) => taken !== undefined,
  });
  if (!job?.lease) return null;
  const order = JSON.parse(job.work_order);
  return { job_id: job.id, lease: job.lease, order, max_output_bytes: services.blobs.maxBytes };
}

/** Renews the lease, and then waits, so that the worker hears of a cancellation at once. */
export async function heartbeat(visit: Visit, lease: string, seconds: number): Promise<void> {
  const { services, worker, signal } = visit;
  const id = await changeHeld(visit, lease, async ({ db, now }, job) => {
    const deadline = now + LEASE_MS;
    await db.updateTable("worker_jobs").set({ deadline }).where("id", "=", job.id).execute();
    return job.id;
  });
  await noteSeen(services, worker);
  await lookUntil(services, {
    seconds,
    signal,
    topics: JOB_TOPICS,
    wants: ({ subject }) => subject === id,
    look: () => heldJob(visit, lease),
    isSettled: () => false,
  });
}

export const reportFailure = (visit: Visit, lease: string, failure: Failure) =>
  changeHeld(visit, lease, (change, job) => failAttempt(change, job, failure));

export const releaseJob = (visit: Visit, lease: string) =>
  changeHeld(visit, lease, (change, job) => handBack(change, job, "The worker was stopped."));
