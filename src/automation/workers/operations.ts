import { z } from "zod";
import { BusError, conflict, forbidden, Id, Limit, newId, PageBudget, truncate } from "#kernel";
import { checkOrder, extensionOf, Order } from "#kernel/worker-jobs";
import { type Change, lookUntil, operation } from "#runtime";
import { Details, file } from "#workspace/files";
import { checkMay, collection, collectionFor, ItemRef, MAX_TITLE_CHARS, mayEdit, requireItem } from "#workspace/items";
import { announce, JOB_TOPICS, move } from "./lifecycle.ts";
import { Job, JobInFull, JobResult, presentInFull, presentJob, presentResult, Status } from "./schema.ts";
import { isAmong, type JobRow, OPEN, requireJob, visibleJobs } from "./store.ts";

const common = { who: "member", toolset: "automation" } as const;
const MAX_OPEN_JOBS = 100;
const OneJob = { argumentAliases: { job_id: "id" }, input: z.object({ id: Id }) };

async function checkRoomFor({ db }: Change, owner: string) {
  const open = db.selectFrom("worker_jobs").select("id").where("owner", "=", owner).where("status", "in", OPEN);
  if ((await open.execute()).length < MAX_OPEN_JOBS) return;
  throw new BusError("rate_limited", `A member may have ${MAX_OPEN_JOBS} jobs open. Wait for one, or cancel one.`);
}

const askedBy = ({ actor: { via, cause } }: Change) =>
  ({ via, depth: cause.depth, untrusted: cause.untrusted ? 1 : 0 }) as const;

function outputName(inputName: string, { operation, source, format }: Order) {
  const mark = operation === "media.trim" ? " (trimmed)" : format === source ? " (converted)" : "";
  const ending = `${mark}.${format}`;
  return truncate(inputName.slice(0, -source.length - 1), MAX_TITLE_CHARS - ending.length) + ending;
}

/** Settled now, so that a collection which is out of reach is refused before any work is done. */
async function collectionIdFor(change: Change, ref: string) {
  const target = await collectionFor(change, ref);
  checkMay(mayEdit, change, collection, target);
  return target.id;
}

export const createAgentJob = operation({
  ...common,
  name: "create_agent_job",
  summary:
    "Have a worker make a new file from one in the workspace: convert a document, spreadsheet or presentation, extract its text, trim or transcode a video or sound, or take a thumbnail. It returns at once. Then call get_agent_job with wait_seconds.",
  http: "POST /agent-jobs",
  effect: "write",
  creates: true,
  argumentAliases: { file_id: "file" },
  input: Order.omit({ source: true }).extend({
    file: ItemRef.describe("The input, by id or name. Its extension says what it is"),
    format: Order.shape.format
      .optional()
      .describe("Of the result. Default: pdf, mp4, mp3, png or txt, whichever fits; a trim keeps the format"),
    filename: Details.shape.filename.optional().describe("Of the result. Default: from the input's"),
    visibility: Details.shape.visibility,
    collection: Details.shape.collection,
  }),
  output: JobResult,
  async run(change, { file: ref, filename, visibility, collection: filing, ...wanted }) {
    const { db, actor, now } = change;
    if (!actor.toolsets.includes("workspace")) {
      throw forbidden(`A job reads and makes files, which needs the workspace toolset. Ask an administrator for it.`);
    }
    const input = await requireItem(change, file, ref);
    const order = checkOrder({ ...wanted, source: extensionOf(input.title) });
    await checkRoomFor(change, actor.name);

    const details: Details = {
      filename: filename ?? outputName(input.title, order),
      visibility,
      collection: filing && (await collectionIdFor(change, filing)),
    };
    const draft: Omit<JobRow, "seq"> = {
      id: newId("job"),
      owner: actor.name,
      ...askedBy(change),
      operation: order.operation,
      work_order: JSON.stringify(order),
      input_id: input.id,
      input_name: input.title,
      output_details: JSON.stringify(details),
      output_id: null,
      status: "queued",
      attempts: 0,
      worker: null,
      lease: null,
      deadline: null,
      timeline: JSON.stringify([{ status: "queued", at: now, by: actor.name }]),
      created_at: now,
      ended_at: null,
    };
    const job = { ...draft, seq: announce(change, draft) };
    await db.insertInto("worker_jobs").values(job).execute();
    return presentResult(change, job);
  },
});

export const getAgentJob = operation({
  ...common,
  ...OneJob,
  name: "get_agent_job",
  summary: "Read a job's status and timeline, and once it is completed, the file that it made.",
  http: "GET /agent-jobs/:id",
  effect: "read",
  input: OneJob.input.extend({
    wait_seconds: z.number().min(0).default(0).describe("Wait up to this long for it to end. Use 25"),
  }),
  output: JobInFull,
  async run(session, { id, wait_seconds }) {
    const job = await lookUntil(session.services, {
      seconds: wait_seconds,
      signal: session.hangUp(),
      topics: JOB_TOPICS,
      wants: ({ subject }) => subject === id,
      look: () => requireJob(session, id),
      isSettled: (seen) => !isAmong(OPEN, seen),
    });
    return presentInFull(session.services.view(session.actor), job);
  },
});

export const listAgentJobs = operation({
  ...common,
  name: "list_agent_jobs",
  summary: "List your jobs, newest first. While more is true, pass the last seq as before.",
  http: "GET /agent-jobs",
  effect: "read",
  input: z.object({ status: Status.optional(), before: z.int().min(0).optional(), limit: Limit }),
  output: z.object({ jobs: z.array(Job), more: z.boolean() }),
  async run(view, { status, before = Number.MAX_SAFE_INTEGER, limit }) {
    const jobs = visibleJobs(view).where("seq", "<", before);
    const found = await (status ? jobs.where("status", "=", status) : jobs)
      .orderBy("seq", "desc")
      .limit(limit + 1)
      .execute();
    const { rows, more } = new PageBudget(view.actor, limit).take(found.map(presentJob));
    return { jobs: rows, more };
  },
});

export const cancelAgentJob = operation({
  ...common,
  ...OneJob,
  name: "cancel_agent_job",
  summary: "Cancel a job that has not ended. If a worker has it, its program is killed and nothing is stored.",
  http: "POST /agent-jobs/:id/cancel",
  effect: "write",
  destructive: true,
  output: JobResult,
  async run(change, { id }) {
    const job = await requireJob(change, id);
    if (!isAmong(OPEN, job)) throw conflict(`This job has already ended, as ${job.status}.`);
    return presentResult(change, await move(change, job, { status: "cancelled", by: change.actor.name }));
  },
});

export const retryAgentJob = operation({
  ...common,
  ...OneJob,
  name: "retry_agent_job",
  summary: "Queue a job again that failed, was cancelled or is a dead letter, with a fresh set of attempts.",
  http: "POST /agent-jobs/:id/retry",
  effect: "write",
  unlisted: true,
  output: JobResult,
  async run(change, { id }) {
    const job = await requireJob(change, id);
    if (!isAmong(["failed", "cancelled", "dead_letter"], job)) {
      throw conflict(`This job is ${job.status}. Only one that failed, was cancelled or is a dead letter is retried.`);
    }
    await checkRoomFor(change, job.owner);
    const by = change.actor.name;
    // An owner's key must not borrow the rights that their browser had.
    const asked = by === job.owner ? askedBy(change) : {};
    return presentResult(change, await move(change, job, { status: "queued", by }, { attempts: 0, ...asked }));
  },
});
