import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { alternate, connect, defer, median, newData, type Scenario, TEXT, timed } from "../support/index.ts";

const RUNS = 50;
const TOKENS_PER_SECOND = 40;
const SENDS_PER_ROUND = 300;

const chunk = (delta: object, finish_reason: string | null = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

/** A model that writes to everyone who asks, until it is told to finish. */
async function startModel() {
  const open = new Set<ServerResponse>();
  const server = createServer((request, response) => {
    request.resume();
    open.add(response.writeHead(200, { "content-type": "text/event-stream" }));
  });
  const writing = setInterval(() => {
    for (const response of open) response.write(chunk({ content: " word" }));
  }, 1000 / TOKENS_PER_SECOND);
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => clearInterval(writing));
  defer(() => server.close().closeAllConnections());
  function finish() {
    for (const response of open) response.end(`${chunk({ content: "." }, "stop")}data: [DONE]\n\n`);
    open.clear();
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, open, finish };
}

export default (async (report) => {
  const model = await startModel();
  const data = newData({ LLM_BASE_URL: model.url, LLM_MODEL: "bench" });
  const [key] = await data.register(["sender", "receiver"]);
  const { token } = await data.prepare(async (app) => (await app.commandLine())("create_key", { agent: "owner" }));
  const server = await data.serve();
  const sender = connect(server.url, key);
  const asker = connect(server.url, token);
  const readers = Array.from({ length: RUNS }, () => connect(server.url, token));
  let peakMb = 0;

  /** Spread over some seconds, so that they meet every phase of the runs' work. */
  async function sends() {
    const times = [];
    for (let count = 0; count < SENDS_PER_ROUND; count++) {
      times.push(await timed(() => sender.tool("send_message", { to: "receiver", text: TEXT })));
      await sleep(10);
    }
    return median(times);
  }

  async function liveRuns(before = Number.MAX_SAFE_INTEGER): Promise<string[]> {
    const { runs, more } = await asker.get(`/api/runs?live=true&before=${before}`);
    return [...runs.map(({ id }: { id: string }) => id), ...(more ? await liveRuns(runs.at(-1).seq) : [])];
  }

  /** As a page does. */
  async function follow(reader: ReturnType<typeof connect>, id: string) {
    let followed = await reader.get(`/api/runs/${id}/follow`);
    while (followed.run.ended_at === null)
      followed = await reader.get(`/api/runs/${id}/follow?cursor=${followed.cursor}`);
    if (followed.run.status !== "done") throw new Error(`A run failed: ${followed.run.error}`);
  }

  async function sendsBesideRuns() {
    for (let count = 0; count < RUNS; count++) await asker.tool("send_message", { to: "ai", text: TEXT });
    while (model.open.size < RUNS) await sleep(20);
    const ids = await liveRuns();
    const following = Promise.all(readers.map((reader, index) => follow(reader, ids[index] as string)));
    const time = await sends();
    peakMb = Math.max(peakMb, server.memoryMb());
    model.finish();
    await following;
    return time;
  }

  const samples = await alternate(5, { quiet: sends, busy: sendsBesideRuns });
  report("A send", median(samples.quiet), { unit: "ms" });
  report(`The same beside ${RUNS} streaming runs, each with a reader`, median(samples.busy) / median(samples.quiet), {
    unit: "x",
    atMost: 2,
  });
  report("Memory while they stream", peakMb, { unit: "MB", atMost: 300 });
}) satisfies Scenario;
