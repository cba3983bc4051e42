import pLimit from "p-limit";
import { causeOf, messageOf, preview, SECOND, SERVER } from "#kernel";
import type { Services } from "../context.ts";
import { type Job, type JobRun, RetryLater } from "./job.ts";
import { type Capacity, claim, finish, type JobRow, nextDueAt, updateClaimed } from "./store.ts";

export const LEASE_MS = 30 * SECOND;
/** Finds jobs that another process scheduled or abandoned. This server's own start at once. */
const POLL_MS = 500;
/** Most jobs wait on someone else's server. This is enough that many which hang still leave room for the rest. */
const MAX_RUNNING = 256;

/** Claims due jobs under a lease, renews it while they run, and retries those that fail. */
export class JobWorker {
  readonly #services: Services;
  readonly #dispatcher: JobRun["dispatcher"];
  readonly #jobs: Map<string, Job>;
  readonly #runningByLane = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();
  readonly #inTurn = pLimit(1);
  #isStarted = false;
  #timer: NodeJS.Timeout | undefined;
  #timerAt = Number.POSITIVE_INFINITY;

  constructor(services: Services, dispatcher: JobRun["dispatcher"], jobs: readonly Job[]) {
    this.#dispatcher = dispatcher;
    this.#services = services;
    this.#jobs = new Map(jobs.map((job) => [job.kind, job]));
  }

  start(): void {
    this.#isStarted = true;
    this.wakeAt(0);
  }

  /** For a command that does some of a server's work, and must leave the rest alone. */
  limitTo(kind: string): void {
    for (const other of this.#jobs.keys()) if (other !== kind) this.#jobs.delete(other);
  }

  /** Looks for work no later than `time`. */
  wakeAt(time: number): void {
    if (!this.#isStarted || time >= this.#timerAt) return;
    const now = this.#services.clock();
    this.#timerAt = Math.min(time, now + POLL_MS);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#tick(), Math.max(0, this.#timerAt - now)).unref();
  }

  /** Runs jobs until none is due or running. For hosts that allow no background loop. */
  async drain(): Promise<void> {
    await this.#claimInTurn();
    while (this.#runningByLane.size > 0) {
      await Promise.race(this.#runningByLane.values());
      await this.#claimInTurn();
    }
  }

  /** When the next job that this server could take is due. */
  nextDueAt(): Promise<number | undefined> {
    return nextDueAt(this.#services.db, this.#capacity());
  }

  async stop(): Promise<void> {
    this.#isStarted = false;
    this.#stopping.abort();
    clearTimeout(this.#timer);
    // Claims nothing, now that it is stopping, but waits for the claims before it.
    await this.#claimInTurn();
    await Promise.all(this.#runningByLane.values());
  }

  #capacity(): Capacity {
    return { kinds: [...this.#jobs.keys()], busyLanes: [...this.#runningByLane.keys()] };
  }

  #tick() {
    this.#timerAt = Number.POSITIVE_INFINITY;
    this.#claimInTurn().catch((err) => {
      this.#services.log.debug({ err }, "cannot claim jobs; the next poll tries again");
      this.wakeAt(this.#services.clock() + POLL_MS);
    });
  }

  #claimInTurn(): Promise<void> {
    return this.#inTurn(() => this.#claimDue());
  }

  async #claimDue() {
    const { db, clock, write } = this.#services;
    while (!this.#stopping.signal.aborted && this.#runningByLane.size < MAX_RUNNING) {
      const capacity = this.#capacity();
      // Read first: an idle server should not take the write lock.
      const dueAt = await nextDueAt(db, capacity);
      if (dueAt === undefined || dueAt > clock()) return this.wakeAt(dueAt ?? clock() + POLL_MS);

      const row = await write(SERVER, (change) => claim(change.db, capacity, change.now, change.now + LEASE_MS));
      const job = row && this.#jobs.get(row.kind);
      if (row && job) this.#runningByLane.set(row.lane, this.#runHoldingLease(job, row));
    }
  }

  async #runHoldingLease(job: Job, row: JobRow) {
    const { write, log } = this.#services;
    const report = (err: unknown) =>
      log.warn({ err, job: row.kind }, "cannot record a job; it runs again after its lease");
    const renew = () =>
      write(SERVER, ({ db, now }) => updateClaimed(db, row, { run_at: now + LEASE_MS })).catch(report);
    const heartbeat = setInterval(renew, LEASE_MS / 3).unref();
    const failure = await this.#attempt(job, row);
    clearInterval(heartbeat);
    await this.#record(job, row, failure).catch(report);
    this.#runningByLane.delete(row.lane);
    this.wakeAt(0);
  }

  async #attempt(job: Job, row: JobRow): Promise<{ error: unknown } | undefined> {
    if (row.attempts > job.maxAttempts) return { error: "the server stopped during the last attempt" };
    const run = {
      services: this.#services,
      dispatcher: this.#dispatcher,
      actor: actorOf(row),
      attempt: row.attempts,
      signal: this.#stopping.signal,
    };
    try {
      await job.run(run, JSON.parse(row.payload));
      return undefined;
    } catch (error) {
      return { error };
    }
  }

  async #record(job: Job, row: JobRow, failure: { error: unknown } | undefined) {
    const { write, log } = this.#services;
    if (!failure) return void (await write(SERVER, ({ db }) => finish(db, row)));

    const { error } = failure;
    const last_error = preview(messageOf(error), 500);
    const isFinal = row.attempts >= job.maxAttempts;
    const delayMs = error instanceof RetryLater ? error.delayMs : job.backoffMs(row.attempts);
    log.warn(
      { job: row.kind, attempt: row.attempts, reason: last_error },
      isFinal ? "job failed" : "job will be retried",
    );
    await write(actorOf(row), async (change) => {
      const run_at = isFinal ? null : change.now + Math.ceil(delayMs);
      const isOurs = await updateClaimed(change.db, row, { run_at, last_error });
      if (isOurs && isFinal) await job.giveUp?.(change, JSON.parse(row.payload), last_error);
    });
  }
}

const actorOf = (row: JobRow) => ({ ...SERVER, cause: causeOf(row) });
