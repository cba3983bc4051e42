import { z } from "zod";
import { isoTime } from "#kernel";
import { capabilityOf, Order } from "#kernel/worker-jobs";
import type { View } from "#runtime";
import { file, presentLinked } from "#workspace/files";
import { findVisible } from "#workspace/items";
import { MAX_ATTEMPTS } from "./lifecycle.ts";
import { countOnline } from "./roster.ts";
import { isAmong, type JobRow, OPEN, STATUSES, stepsOf } from "./store.ts";

export const Status = z.enum(STATUSES);

/** A file's name is anyone's text, and a program's complaint may quote the file. */
const untrusted = z.literal(true).default(true);

export const Job = Order.omit({ source: true }).extend({
  id: z.string(),
  seq: z.int(),
  status: Status,
  owner: z.string(),
  input: z.object({ file_id: z.string(), filename: z.string(), untrusted }),
  output_file_id: z.string().nullable(),
  error: z.object({ reason: z.string(), untrusted }).optional(),
  attempts: z.int(),
  max_attempts: z.int(),
  worker: z.string().nullable(),
  next_attempt_at: z.string().optional(),
  created_at: z.string(),
  ended_at: z.string().nullable(),
});

export function presentJob(job: JobRow): z.input<typeof Job> {
  const { id, seq, status, owner, attempts, worker } = job;
  const reason = isAmong(["retrying", "failed", "dead_letter"], job) && stepsOf(job).at(-1)?.reason;
  return {
    ...(JSON.parse(job.work_order) as Order),
    ...{ id, seq, status, owner, attempts, worker },
    input: { file_id: job.input_id, filename: job.input_name },
    output_file_id: job.output_id,
    error: reason ? { reason } : undefined,
    max_attempts: MAX_ATTEMPTS,
    next_attempt_at: status === "retrying" && job.deadline ? isoTime(job.deadline) : undefined,
    created_at: isoTime(job.created_at),
    ended_at: isoTime(job.ended_at),
  };
}

export const JobResult = z.object({ job: Job, warning: z.string().optional() });

export async function presentResult(view: View, job: JobRow): Promise<z.input<typeof JobResult>> {
  const capability = capabilityOf(job.operation);
  const isUnserved = isAmong(OPEN, job) && (await countOnline(view, capability)) === 0;
  const warning = `No ${capability} worker is online. The job waits until an administrator starts one.`;
  return { job: presentJob(job), warning: isUnserved ? warning : undefined };
}

export const JobInFull = JobResult.extend({
  output: z
    .object({ file_id: z.string(), filename: z.string(), size: z.int(), url: z.string(), untrusted })
    .optional()
    .describe("While the file exists"),
  timeline: z.array(
    z.object({
      status: Status,
      at: z.string(),
      by: z.string().optional(),
      reason: z.string().optional(),
      untrusted: z.boolean().optional(),
    }),
  ),
});

export async function presentInFull(view: View, job: JobRow): Promise<z.input<typeof JobInFull>> {
  const item = job.output_id ? await findVisible(view, file, job.output_id) : undefined;
  const made = item && (await presentLinked(view, item));
  return {
    ...(await presentResult(view, job)),
    output: made && { file_id: made.id, filename: made.name, size: made.size, url: made.url },
    timeline: stepsOf(job).map((step) => ({ ...step, at: isoTime(step.at), ...(step.reason && { untrusted: true }) })),
  };
}
