import { expect, test } from "vitest";
import { MINUTE, SECOND } from "#kernel";
import { addWorker, filesOnDisk, jobOn, startJobs, until, workerClient } from "#test";

const STEPS = ["heartbeat", "input", "output", "release"];
const statusesOf = (worker, held) =>
  Promise.all(
    [...STEPS.map((step) => worker[step](held)), worker.fail(held, false)].map(async (sent) => (await sent).status),
  );
const jobOf = async (member, { id }) => (await member.call("get_agent_job", { id })).job;
const convert = async (member, file) =>
  (await member.call("create_agent_job", { operation: "office.convert", file })).job;

test("a member's key cannot pose as a worker, and a worker's key opens nothing else", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  const held = await worker.claim();
  for (const token of [bus.codex.token, (await bus.admin("create_key", { agent: "owner" })).token]) {
    const poser = workerClient(bus, token);
    expect([(await poser.ask()).status, ...(await statusesOf(poser, held))]).toEqual(Array(6).fill(401));
  }

  const asMember = bus.withToken(worker.token);
  for (const client of [asMember, asMember.over("rest")]) expect(await client.outcome("whoami")).toBe("unauthorized");
  expect((await asMember.send("GET", `/api/files/${job.input.file_id}/content`)).status).toBe(401);
});

test("a worker reaches only a job that it holds, of its own capability", async () => {
  const bus = await startJobs();
  await jobOn(bus.codex);
  const media = await addWorker(bus, "media-1", "media");
  expect((await media.ask({ capability: "office" })).status).toBe(403);
  expect(await media.claim({ operations: ["office.convert"] })).toBeNull();

  const [holder, other] = [await addWorker(bus), await addWorker(bus, "office-2")];
  const held = await holder.claim();
  expect(await statusesOf(other, held)).toEqual(Array(5).fill(409));
  await holder.output(held);
  expect((await holder.input(held)).status).toBe(409);
});

test("a worker that is revoked while it waits is handed nothing", async () => {
  const bus = await startJobs({ WAIT_MAX_SECONDS: 1 });
  const claiming = (await addWorker(bus)).claim({ wait_seconds: 1 });
  await bus.waiting();
  await bus.admin("revoke_worker", { name: "office-1" });
  await jobOn(bus.codex);
  expect(await claiming).toBeNull();
});

test("a worker that lost its lease stores nothing, even with an upload under way or the same key", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  const lost = await worker.claim();
  const { readable, writable } = new TransformStream();
  const [uploading, writer] = [worker.output(lost, readable), writable.getWriter()];
  await writer.write(Buffer.from("stale"));
  await until(() => filesOnDisk(bus).length === 2);

  await bus.advance(MINUTE);
  await bus.advance(30 * SECOND);
  const held = await worker.claim();
  await writer.close();
  expect((await uploading).status).toBe(409);
  expect(await statusesOf(worker, lost)).toEqual(Array(5).fill(409));

  await worker.output(held, "fresh");
  const { output } = await bus.codex.call("get_agent_job", { id: job.id });
  expect(await (await fetch(output.url)).text()).toBe("fresh");
  await bus.advance(SECOND);
  expect(filesOnDisk(bus)).toHaveLength(2);
});

test("a job and its events are for its owner and administrators, and take only a file that the owner sees", async () => {
  const bus = await startJobs();
  const { codex, claude, owner } = bus;
  const job = await jobOn(codex);
  for (const name of ["get_agent_job", "cancel_agent_job", "retry_agent_job"]) {
    expect(await claude.outcome(name, { id: job.id })).toBe("not_found");
  }
  expect((await claude.call("list_agent_jobs")).jobs).toEqual([]);
  expect(JSON.stringify(await claude.call("list_changes", { since: 0, limit: 100 }))).not.toContain(job.id);
  expect((await owner.call("list_agent_jobs")).jobs).toMatchObject([{ id: job.id }]);

  const order = { operation: "office.convert", file: job.input.file_id };
  expect(await claude.outcome("create_agent_job", order)).toBe("not_found");
  const fileless = await bus.register("fileless", { toolsets: ["automation"] });
  expect(await fileless.outcome("create_agent_job", order)).toBe("forbidden");
});

test.each(["input", "output"])("the owner's right to the file is checked again at the %s", async (step) => {
  const bus = await startJobs();
  const { id } = await bus.claude.upload("/files", "a.docx", "secret", { visibility: "workspace" });
  const [job, worker] = [await convert(bus.codex, id), await addWorker(bus)];
  const held = await worker.claim();
  await bus.claude.call("update_file", { id, visibility: "private" });

  expect((await worker[step](held)).status).toBe(409);
  expect(await jobOf(bus.codex, job)).toMatchObject({
    status: "failed",
    error: { reason: expect.stringMatching(/no longer see/) },
  });
  expect((await bus.codex.call("list_files")).files).toEqual([]);
});

test("an administrator's key cannot retry a job with the rights of their browser", async () => {
  const bus = await startJobs();
  const { id } = await bus.claude.upload("/files", "a.docx", "secret");
  const [job, worker] = [await convert(bus.owner, id), await addWorker(bus)];
  expect((await worker.input(await worker.claim())).status).toBe(200);
  await bus.owner.call("cancel_agent_job", { id: job.id });

  const key = bus.withToken((await bus.admin("create_key", { agent: "owner" })).token);
  await key.call("retry_agent_job", { id: job.id });
  expect((await worker.input(await worker.claim())).status).toBe(409);
});

test("a paused member's jobs wait, and a removed member's are cancelled", async () => {
  const bus = await startJobs();
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  await bus.owner.call("pause_agent", { name: "codex" });
  expect(await worker.claim()).toBeNull();
  await bus.admin("revoke_agent", { name: "codex" });
  expect((await jobOf(bus.owner, job)).status).toBe("cancelled");
});

test("a result past the upload limit fails the job", async () => {
  const bus = await startJobs({ MAX_UPLOAD_MB: 0.001 });
  const [job, worker] = [await jobOn(bus.codex), await addWorker(bus)];
  await worker.output(await worker.claim(), "x".repeat(2000));
  expect(await jobOf(bus.codex, job)).toMatchObject({
    status: "failed",
    error: { reason: expect.stringMatching(/at most/) },
  });
});
