// Needs ffmpeg and bubblewrap.
import { execFile, spawn } from "node:child_process";
import { openAsBlob } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { BIN, connect, defer, median, newData, type Scenario, scratchFolder, TEXT, timed } from "../support/index.ts";

const WAITING = 50;
const ffmpeg = (line: string, cwd: string) => promisify(execFile)("ffmpeg", line.split(" "), { cwd });

export default (async (report) => {
  const data = newData();
  await data.register(["reader"]);
  const keys = await data.prepare(async (app) => {
    const call = await app.commandLine();
    return {
      member: (await call("register_agent", { name: "writer", toolsets: ["bus", "workspace", "automation"] })).token,
      office: (await call("create_worker", { name: "office", capability: "office" })).token,
      media: (await call("create_worker", { name: "media", capability: "media" })).token,
    };
  });
  const { url } = await data.serve();
  const client = connect(url, keys.member);

  const quietData = newData();
  const [writer] = await quietData.register(["writer", "reader"]);
  const quietClient = connect((await quietData.serve()).url, writer);
  /** The two servers take turns, so that other load on the machine falls on both. */
  async function sendRatio() {
    const send = (through: typeof client) => timed(() => through.tool("send_message", { to: "reader", text: TEXT }));
    const [beside, quiet]: [number[], number[]] = [[], []];
    for (let count = 0; count < 500; count++) {
      beside.push(await send(client));
      quiet.push(await send(quietClient));
    }
    return median(beside) / median(quiet);
  }
  await sendRatio();
  const claim = {
    capability: "office",
    operations: ["office.convert"],
    program: "",
    sandboxed: true,
    wait_seconds: 25,
  };
  for (let count = 0; count < WAITING; count++) {
    // The wait is cut off when the scenario ends.
    connect(url, keys.office)
      .post("/api/worker/claim", claim)
      .catch(() => {});
  }
  report(`A send beside ${WAITING} waiting workers`, await sendRatio(), {
    unit: "times",
    atMost: 1.5,
  });

  const folder = scratchFolder();
  await ffmpeg("-f lavfi -i testsrc=size=640x360:duration=10 -pix_fmt yuv420p -preset ultrafast clip.mp4", folder);
  const body = new FormData();
  body.set("file", await openAsBlob(join(folder, "clip.mp4")), "clip.mp4");
  await fetch(`${url}/api/files`, { method: "POST", headers: { authorization: `Bearer ${keys.member}` }, body });
  const env = { PATH: process.env.PATH, AGENT_BUS_URL: url, AGENT_BUS_KEY: keys.media };
  const worker = spawn(process.execPath, [BIN, "worker", "media"], { env, stdio: "ignore" });
  defer(() => worker.kill());

  async function asJob() {
    const { job } = await client.tool("create_agent_job", {
      operation: "media.trim",
      file: "clip.mp4",
      end_seconds: 5,
    });
    const { job: ended } = await client.tool("get_agent_job", { id: job.id, wait_seconds: 25 });
    if (ended.status !== "completed")
      throw new Error(`The job is ${ended.status}. Does \`agent-bus worker media\` start?`);
  }
  await asJob();
  const [jobs, bare]: [number[], number[]] = [[], []];
  for (let round = 0; round < 7; round++) {
    jobs.push(await timed(asJob));
    bare.push(await timed(() => ffmpeg("-y -to 5 -i clip.mp4 -preset veryfast -movflags +faststart out.mp4", folder)));
  }
  report("Trimming a video as a job, from the call to the stored file", median(jobs), { unit: "ms" });
  report("The same, against ffmpeg alone", median(jobs) / median(bare), { unit: "times", atMost: 2 });
}) satisfies Scenario;
