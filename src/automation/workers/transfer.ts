// Files in and out. The worker names only its lease: which file is read, and what is stored, is the job's to say.
import { actorFor, findMember } from "#bus/members";
import { type Actor, asBusError, causeOf, type ErrorCode, forbidden, notFound, SERVER } from "#kernel";
import { FORMATS, type Order } from "#kernel/worker-jobs";
import type { View } from "#runtime";
import type { Bytes, Db } from "#storage";
import { findBlob, releaseBlobs } from "#workspace/blobs";
import { addFile, contentOf, type Details, file, storeSpooled } from "#workspace/files";
import { findVisible } from "#workspace/items";
import { changeHeld, checkHeld, heldJob, jobUnder, lostLease, reportFailure, type Visit } from "./leases.ts";
import { move } from "./lifecycle.ts";
import type { JobRow } from "./store.ts";

/** With the rights that they have now, which may be fewer than when they asked. */
async function ownerOf(db: Db, job: JobRow): Promise<Actor> {
  const member = await findMember(db, job.owner);
  if (member?.revoked_at !== null) throw forbidden("The job's owner was removed.");
  return { ...actorFor(member, job.via), cause: causeOf(job) };
}

async function inputOf(view: View, job: JobRow) {
  const item = await findVisible({ ...view, actor: await ownerOf(view.db, job) }, file, job.input_id);
  if (item) return item;
  throw notFound("The input file was deleted, or the job's owner can no longer see it.");
}

const REFUSALS: readonly ErrorCode[] = ["forbidden", "not_found", "too_long"];

/** What is refused to the job's owner would be refused on every attempt, so it ends the job. */
async function failingOnRefusal<T>(visit: Visit, lease: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code, message: reason } = asBusError(error);
    if (!REFUSALS.includes(code)) throw error;
    await reportFailure(visit, lease, { reason, transient: false });
    throw lostLease();
  }
}

export const openInput = (visit: Visit, lease: string) =>
  failingOnRefusal(visit, lease, () =>
    changeHeld(visit, lease, async (change, job) => {
      const { blob } = await contentOf(change, await inputOf(change, job));
      const { status, deadline } = job;
      if (status === "claimed") await move(change, job, { status: "running", by: visit.worker.name }, { deadline });
      return { blob, name: "input" };
    }),
  );

/** The file and the job's end commit together, so a job makes one file however often it is attempted. */
export async function completeJob(visit: Visit, lease: string, source: Bytes): Promise<void> {
  const { services, worker } = visit;
  // The answer to an earlier request was lost.
  if ((await jobUnder(services.db, worker, lease))?.status === "completed") return;
  const seen = await heldJob(visit, lease);
  const { format }: Order = JSON.parse(seen.work_order);

  await failingOnRefusal(visit, lease, async () => {
    const owner = await ownerOf(services.db, seen);
    const bytes = await services.blobs.spool(source);
    const stored = await storeSpooled({ services }, bytes, FORMATS[format]).finally(bytes.discard);
    try {
      await services.write(owner, async (change) => {
        const job = checkHeld(await jobUnder(change.db, worker, lease), change.now);
        await inputOf(change, job);
        const source = { job_id: job.id, file_id: job.input_id };
        const details: Details = { ...JSON.parse(job.output_details), source };
        const { id } = await addFile(change, details, stored, { isFromOutside: true });
        await move(change, job, { status: "completed", by: worker.name }, { output_id: id });
      });
    } catch (error) {
      // A commit can take effect although its answer was an error. Bytes that a file holds must stay.
      await services.write(SERVER, async (change) => {
        if ((await findBlob(change.db, stored.blob.id))?.item_id === null)
          await releaseBlobs(change, { id: stored.blob.id });
      });
      throw error;
    }
  });
}
