import { expect, test } from "vitest";
import { DAY, MINUTE, SECOND } from "#kernel";
import { eventsAfter } from "#runtime";
import { addWorker, jobOn, startJobs } from "#test";

const read = (member, { id }) => member.call("get_agent_job", { id });
const statusOf = async (member, job) => (await read(member, job)).job.status;

test("a waiting worker is handed a new job, and its result becomes the owner's file", async () => {
  const bus = await startJobs();
  const { codex } = bus;
  const worker = await addWorker(bus);
  const claiming = worker.claim({ wait_seconds: 25 });
  await bus.waiting();
  const job = await jobOn(codex, "Q3 report.DOCX", "figures", { operation: "office.extract_text", collection: "Ops" });

  const held = await claiming;
  expect(held.order).toEqual({ operation: "office.extract_text", source: "docx", format: "txt" });
  const waiting = codex.call("get_agent_job", { id: job.id, wait_seconds: 25 });
  expect(await (await worker.input(held)).text()).toBe("figures");
  await bus.waiting();
  await worker.output(held, "Sales rose.");

  const { job: ended, output, timeline } = await waiting;
  expect(ended).toMatchObject({ status: "completed", attempts: 1, worker: "office-1", output_file_id: output.file_id });
  expect(timeline.map(({ status }) => status)).toEqual(["queued", "claimed", "running", "completed"]);
  expect(await (await fetch(output.url)).text()).toBe("Sales rose.");
  expect((await codex.call("list_files", { collection: "Ops" })).files).toMatchObject([
    { name: "Q3 report.txt", owner: "codex", visibility: "private", text_status: "searchable", untrusted: true },
  ]);
});

test("workers on two servers take each job once, oldest first, and only what they can do", async () => {
  const bus = await startJobs();
  const jobs = [];
  for (let count = 0; count < 5; count++) jobs.push((await jobOn(bus.codex)).id);
  const [here, there] = [await addWorker(bus), await addWorker(await bus.secondServer(), "office-2")];
  expect(await (await addWorker(bus, "media-1", "media")).claim()).toBeNull();
  expect(await here.claim({ operations: ["office.thumbnail", "office.newer"] })).toBeNull();

  expect((await here.claim()).job_id).toBe(jobs[0]);
  const claims = await Promise.all([here, there, here, there, here, there].map((worker) => worker.claim()));
  expect(claims.flatMap((held) => held?.job_id ?? []).sort()).toEqual(jobs.slice(1).sort());
});

test("a passing fault is retried after 30 s, 2 min and 10 min, then is a dead letter that can be retried", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  for (const backoff of [30 * SECOND, 2 * MINUTE, 10 * MINUTE]) {
    await worker.fail(await worker.claim(), true);
    const { job: waiting, timeline } = await read(bus.codex, job);
    expect(Date.parse(waiting.next_attempt_at) - Date.parse(timeline.at(-1).at)).toBe(backoff);
    await bus.advance(backoff / 2);
    expect(await worker.claim()).toBeNull();
    await bus.advance(backoff / 2);
  }
  await worker.fail(await worker.claim(), true, "No space left.");
  await bus.advance(DAY);
  expect(await worker.claim()).toBeNull();
  expect((await bus.codex.call("list_agent_jobs", { status: "dead_letter" })).jobs).toMatchObject([
    { id: job.id, attempts: 4, error: { reason: "No space left.", untrusted: true } },
  ]);

  await bus.codex.call("retry_agent_job", { id: job.id });
  await worker.output(await worker.claim());
  expect((await read(bus.codex, job)).job).toMatchObject({ status: "completed", attempts: 1 });
  expect(await bus.codex.outcome("retry_agent_job", { id: job.id })).toBe("conflict");
});

test("a fault of the input fails the job at once", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  await worker.fail(await worker.claim(), false, "Not a \0document.");
  expect((await read(bus.codex, job)).job).toMatchObject({
    status: "failed",
    error: { reason: "Not a \uFFFDdocument." },
  });
});

test("heartbeats keep a job across a restart, and silence loses it", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  const held = await worker.claim();
  await bus.restart();
  for (let beats = 0; beats < 3; beats++) {
    await bus.advance(30 * SECOND);
    expect((await worker.heartbeat(held)).status).toBe(200);
  }
  await bus.advance(MINUTE);
  expect((await read(bus.codex, job)).job).toMatchObject({
    status: "retrying",
    error: { reason: "The worker stopped answering." },
  });
});

test("a cancellation answers the heartbeat that is waiting", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  const held = await worker.claim();
  const beating = worker.heartbeat(held, { wait_seconds: 25 });
  await bus.waiting();
  await bus.codex.call("cancel_agent_job", { id: job.id });
  expect((await beating).status).toBe(409);
  expect((await worker.output(held)).status).toBe(409);
  expect(await bus.codex.outcome("cancel_agent_job", { id: job.id })).toBe("conflict");
  await bus.advance(DAY);
  expect(await statusOf(bus.codex, job)).toBe("cancelled");
});

test("a worker that is stopped or revoked hands its job back, and the attempt does not count", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  await worker.release(await worker.claim());
  const held = await worker.claim();
  await bus.admin("revoke_worker", { name: "office-1" });
  expect((await read(bus.codex, job)).job).toMatchObject({ status: "queued", attempts: 0 });
  expect((await worker.output(held)).status).toBe(401);
});

test("a repeated call makes one job, and a repeated result one file", async () => {
  const bus = await startJobs();
  const { id } = await bus.codex.upload("/files", "a.docx", "text");
  const create = () =>
    bus.codex.call("create_agent_job", { operation: "office.convert", file: id, idempotency_key: 1 });
  await Promise.all([create(), create()]);
  const worker = await addWorker(bus);
  const held = await worker.claim();
  expect(await worker.claim()).toBeNull();

  await Promise.all([worker.output(held), worker.output(held)]);
  expect((await worker.output(held)).status).toBe(200);
  expect((await bus.codex.call("list_files")).files.map(({ name }) => name)).toEqual(["a.pdf", "a.docx"]);
});

test.each([
  ["list.m3u8", { operation: "media.transcode" }, /ends in one of: mp4/],
  ["a.docx", { operation: "office.print" }, /operation/],
  ["a.docx", { operation: "office.convert", format: "xlsx" }, /one of: pdf, docx, odt/],
  ["a.docx", { operation: "office.convert", width: 100 }, /takes no width/],
  ["a.mp3", { operation: "media.thumbnail", format: "png" }, /ends in one of/],
  ["a.mp4", { operation: "media.trim" }, /needs start_seconds/],
  ["a.mp4", { operation: "media.trim", start_seconds: 5, end_seconds: 5 }, /must be after/],
  ["a.mp4", { operation: "media.trim", start_seconds: "1 -i other.mp4" }, /start_seconds/],
])("what is not on offer is refused: %s %j", async (name, order, detail) => {
  const { codex } = await startJobs();
  const { id } = await codex.upload("/files", name, "bytes");
  expect(await codex.attempt("create_agent_job", { file: id, ...order })).toMatchObject({
    code: "invalid",
    detail: expect.stringMatching(detail),
  });
  expect((await codex.call("list_agent_jobs")).jobs).toEqual([]);
});

test("a member may have 100 jobs open, and reads them in pages", async () => {
  const { codex } = await startJobs();
  const order = { operation: "office.convert", file: (await codex.upload("/files", "a.docx", "text")).id };
  await Promise.all(Array.from({ length: 100 }, () => codex.call("create_agent_job", order)));
  expect(await codex.outcome("create_agent_job", order)).toBe("rate_limited");

  const ids = new Set();
  for (let page = { jobs: [], more: true }; page.more; ) {
    page = await codex.call("list_agent_jobs", { before: page.jobs.at(-1)?.seq });
    for (const { id } of page.jobs) ids.add(id);
  }
  expect(ids.size).toBe(100);
});

test("a job warns while no worker that could take it is online", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  const isOnline = async () => (await bus.codex.call("list_workers")).workers[0].online;
  expect((await read(bus.codex, job)).warning).toMatch(/^No office worker is online/);
  await worker.release(await worker.claim());
  expect([await isOnline(), (await read(bus.codex, job)).warning]).toEqual([true, undefined]);
  await bus.advance(2 * MINUTE);
  expect(await isOnline()).toBe(false);
});

test("what a job leads to keeps the depth and origin of the call that made it", async () => {
  const bus = await startJobs();
  const { services, dispatcher } = bus.app;
  const { id } = await bus.codex.upload("/files", "a.docx", "text");
  const worker = await addWorker(bus);
  const actor = {
    name: "codex",
    via: "key",
    toolsets: ["workspace", "automation"],
    cause: { depth: 3, untrusted: true },
  };
  const input = { operation: "office.convert", file: id };
  const { job } = await dispatcher.call({ name: "create_agent_job", credential: { actor, delegates: [] }, input });
  await worker.claim();
  await bus.advance(MINUTE);
  await bus.advance(30 * SECOND);
  await worker.output(await worker.claim());

  const events = (await eventsAfter(services.db, job.seq, 100)).filter(({ type }) =>
    /^agent_job|file.created/.test(type),
  );
  expect(events).toHaveLength(6);
  for (const event of events) expect(event, event.type).toMatchObject({ depth: 3, untrusted: true });
});

test("ended jobs are pruned, and their files and open jobs stay", async () => {
  const bus = await startJobs({ RETENTION_DAYS: 7 });
  const worker = await addWorker(bus);
  await jobOn(bus.codex);
  await worker.output(await worker.claim());
  const open = await jobOn(bus.codex);
  await bus.advance(8 * DAY);
  expect((await bus.codex.call("list_agent_jobs")).jobs).toMatchObject([{ id: open.id }]);
  expect((await bus.codex.call("list_files")).count).toBe(3);
});
