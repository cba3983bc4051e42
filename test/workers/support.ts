import { execFile, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { addWorker, findProgram, jobOn, scratchFolder, startJobs, suiteNeeding, until } from "#test";
import { work } from "../../src/local/worker/work.ts";

const hasSandbox = () =>
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;

const programSuite = (requirement, programs) => (name, suite) =>
  suiteNeeding(
    `${requirement} and a working bubblewrap`,
    programs.every((each) => findProgram(each)) && hasSandbox(),
    name,
    suite,
  );

export const mediaSuite = programSuite("ffmpeg", ["ffmpeg", "ffprobe"]);
export const officeSuite = programSuite("LibreOffice Writer, Calc and Impress", ["lowriter", "localc", "loimpress"]);

export const execute = promisify(execFile);

/** A bus with a real worker in this process. `does` runs a job to its end, and adds the result's `bytes`. */
export async function startWorking(capability, { settings, ...options } = {}) {
  const bus = await startJobs(settings);
  const stopping = new AbortController();
  const access = { url: bus.url, key: (await addWorker(bus, capability, capability)).token };
  const working = work(access, { capability, sandbox: true, signal: stopping.signal, log() {}, ...options });
  onTestFinished(() => {
    stopping.abort();
    return working;
  });
  return Object.assign(bus, { does: async (...job) => outcomeOf(bus, await jobOn(bus.codex, ...job)) });
}

export async function outcomeOf({ codex }, { id }) {
  const { job, output } = await until(async () => {
    const read = await codex.call("get_agent_job", { id, wait_seconds: 25 });
    return read.job.ended_at && read;
  }, 55_000);
  return { ...job, output, bytes: output && Buffer.from(await (await fetch(output.url)).arrayBuffer()) };
}

/** A tiny video with sound. */
export async function sampleVideo(name = "clip.mp4", seconds = 3) {
  const path = join(scratchFolder(), name);
  const sources = [`testsrc=size=64x48:rate=10:duration=${seconds}`, `sine=sample_rate=16000:duration=${seconds}`];
  await execute("ffmpeg", [...sources.flatMap((source) => ["-f", "lavfi", "-i", source]), "-pix_fmt", "yuv420p", path]);
  return { path, bytes: readFileSync(path) };
}

/** The ids of the processes of this name that are working under a folder. */
export const processesUnder = (folder, name) =>
  readdirSync("/proc").filter((id) => {
    try {
      return (
        readFileSync(`/proc/${id}/comm`, "utf8").trim() === name && readlinkSync(`/proc/${id}/cwd`).startsWith(folder)
      );
    } catch {
      return false;
    }
  });
