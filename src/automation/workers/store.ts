import { type Actor, causeOf, notFound, preview, SERVER, type Via } from "#kernel";
import type { Capability, JobOperation } from "#kernel/worker-jobs";
import type { View } from "#runtime";
import type { Db, Flag } from "#storage";

export const HELD = ["claimed", "running"] as const;
export const OPEN = ["queued", ...HELD, "retrying"] as const;
export const STATUSES = [...OPEN, "completed", "failed", "cancelled", "dead_letter"] as const;
export type Status = (typeof STATUSES)[number];

export interface WorkerRow {
  name: string;
  capability: Capability;
  key_hash: string;
  /** As it last reported them. */
  program: string | null;
  is_sandboxed: Flag | null;
  last_seen_at: number | null;
  created_at: number;
}

export interface JobRow {
  id: string;
  seq: number;
  owner: string;
  /** How its owner asked, since an administrator's key has fewer rights than their browser. */
  via: Via;
  depth: number;
  untrusted: Flag;
  operation: JobOperation;
  /** JSON of an `Order`. */
  work_order: string;
  input_id: string;
  input_name: string;
  /** JSON of the file's `Details`. */
  output_details: string;
  output_id: string | null;
  status: Status;
  attempts: number;
  /** Of the latest attempt. They grant nothing unless the status is one of `HELD`. */
  worker: string | null;
  lease: string | null;
  /** When the lease ends, or the wait for the next attempt. */
  deadline: number | null;
  /** JSON of its `Step`s. */
  timeline: string;
  created_at: number;
  ended_at: number | null;
}

export interface Step {
  status: Status;
  at: number;
  /** The member or worker that caused it. */
  by?: string | undefined;
  reason?: string | undefined;
}

declare module "#storage" {
  interface Tables {
    workers: WorkerRow;
    worker_jobs: JobRow;
  }
}

export const isAmong = (statuses: readonly Status[], { status }: Pick<JobRow, "status">) => statuses.includes(status);
export const stepsOf = (job: JobRow): Step[] => JSON.parse(job.timeline);

/** Whatever a job leads to carries the cause of the call that made it, so a cycle through a worker ends too. */
export const serverFor = (job: JobRow): Actor => ({ ...SERVER, cause: causeOf(job) });

export const allJobs = (db: Db) => db.selectFrom("worker_jobs").selectAll();
export const findJob = (db: Db, id: string) => allJobs(db).where("id", "=", id).executeTakeFirst();

/** A job is seen by its owner and by administrators. */
export const visibleJobs = ({ db, actor }: View) =>
  allJobs(db).$if(!actor.isAdmin, (jobs) => jobs.where("owner", "=", actor.name));

export async function requireJob(view: View, id: string): Promise<JobRow> {
  const job = await visibleJobs(view).where("id", "=", id).executeTakeFirst();
  if (job) return job;
  throw notFound(`You can see no job ${preview(id, 40)}. Take its id from list_agent_jobs.`);
}
