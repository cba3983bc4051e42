import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { MINUTE, SECOND } from "#kernel";
import { addWorker, jobOn, runCli, scratchFolder, spawnCli, startJobs, until } from "#test";
import { mediaSuite, outcomeOf, processesUnder, sampleVideo } from "./support.ts";

/** The built command, with an ffmpeg that is frozen in the middle of a job. */
async function caughtAtWork(flags = []) {
  const bus = await startJobs();
  const { token } = (await bus.cli(["worker", "add", "media-1", "--capability", "media", "--json"])).json;
  const folder = scratchFolder();
  const env = { AGENT_BUS_KEY: token, AGENT_BUS_URL: bus.url, TMPDIR: folder };
  const start = (...more) => spawnCli(["worker", "media", ...more], { env });
  const worker = start(...flags);
  const { bytes } = await sampleVideo("clip.mp4", 30);
  await until(() => worker.stderr.includes("Waiting for media jobs"));
  const job = await jobOn(bus.codex, "clip.mp4", bytes, { operation: "media.transcode", format: "webm" });

  const running = () => processesUnder(folder, "ffmpeg");
  process.kill(Number(await until(() => running()[0])), "SIGSTOP");
  const read = async () => (await bus.codex.call("get_agent_job", { id: job.id })).job;
  return { bus, job, worker, start, folder, read, running, programEnded: () => until(() => running().length === 0) };
}

mediaSuite("a worker's process", () => {
  test("a killed worker's program dies with it, and its job finishes once", async () => {
    const { bus, job, worker, start, programEnded } = await caughtAtWork();
    worker.child.kill("SIGKILL");
    await programEnded();
    start();
    await bus.advance(MINUTE);
    await bus.advance(30 * SECOND);

    expect(await outcomeOf(bus, job)).toMatchObject({ status: "completed", attempts: 2 });
    expect((await bus.codex.call("list_files")).files.map(({ name }) => name)).toEqual(["clip.webm", "clip.mp4"]);
    expect((await bus.cli(["worker", "list"])).stdout).toMatch(/media-1 +media +online +ffmpeg \S+/);
  });

  test.each([[[]], [["--no-sandbox"]]])(
    "a cancellation kills the program and leaves nothing behind %j",
    async (flags) => {
      const { bus, job, worker, folder, running } = await caughtAtWork(flags);
      await bus.codex.call("cancel_agent_job", { id: job.id });
      await until(() => worker.stderr.includes(`${job.id} dropped`));
      expect([running(), readdirSync(folder), worker.child.exitCode]).toEqual([[], [], null]);
    },
  );

  test("a worker that is told to stop hands its job back", async () => {
    const { worker, read, running } = await caughtAtWork();
    worker.child.kill("SIGTERM");
    expect([await worker.exited, running()]).toEqual([0, []]);
    expect(await read()).toMatchObject({ status: "queued", attempts: 0 });
  });

  test("a program that is killed from outside is tried again later", async () => {
    const { read, running } = await caughtAtWork();
    process.kill(Number(running()[0]), "SIGKILL");
    await until(async () => (await read()).status === "retrying");
    expect((await read()).error.reason).toMatch(/was killed/);
  });

  test("a job outlasts a restart of the bus", async () => {
    const { bus, job, running } = await caughtAtWork();
    await bus.stop();
    process.kill(Number(running()[0]), "SIGCONT");
    await until(() => running().length === 0);
    await bus.start();
    expect(await outcomeOf(bus, job)).toMatchObject({ status: "completed", attempts: 1 });
  });

  test("a job that takes too long fails, and a revoked worker exits", async () => {
    const bus = await startJobs();
    const env = { AGENT_BUS_KEY: (await addWorker(bus, "media-1", "media")).token };
    const worker = spawnCli(["worker", "media", "--url", bus.url, "--timeout", "0.00001"], { env });
    const job = await jobOn(bus.codex, "clip.mp4", (await sampleVideo()).bytes, { operation: "media.transcode" });
    expect((await outcomeOf(bus, job)).error.reason).toMatch(/^It took longer than/);

    await bus.cli(["worker", "revoke", "media-1"]);
    await bus.restart();
    expect([await worker.exited, worker.stderr]).toEqual([1, expect.stringMatching(/error: That is no worker's key/)]);
  });
});

test("a worker without its key or its program says so, and claims nothing", async () => {
  const bus = await startJobs();
  const run = (env) => runCli(["worker", "office", "--url", bus.url], { env });
  expect(await run({})).toMatchObject({ code: 1, stderr: expect.stringMatching(/Set AGENT_BUS_KEY/) });
  const env = { AGENT_BUS_KEY: (await addWorker(bus)).token, PATH: scratchFolder() };
  expect(await run(env)).toMatchObject({ code: 1, stderr: expect.stringMatching(/needs soffice.*bubblewrap/) });
  expect((await bus.admin("list_workers")).workers).toMatchObject([{ last_seen: null }]);
});
