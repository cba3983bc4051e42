import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { alternate, connect, defer, median, newData, type Scenario, timed } from "../support/index.ts";

const SOURCES_PER_TOPIC = 5;
const ROUNDS = 15;

/** Answers at once: a source's first line is a finding, which is added to the page on its topic. */
function answerTo(system: string, prompt: string) {
  const [, title = "", statement] = /^Title: (.*)\n\n(.*)/m.exec(prompt.split("Finding 1:").at(-1) ?? "") ?? [];
  if (system.startsWith("You read"))
    return { findings: [{ title, kind: "concept", text: statement, claims: [{ statement, confidence: 1 }] }] };
  return { placements: [{ finding: 1, action: prompt.includes(`Page ${title}:`) ? "append" : "new", page: title }] };
}

async function startModel() {
  const heard = { calls: 0, chars: 0 };
  const server = createServer(async (request, response) => {
    const [system, user] = JSON.parse(await text(request)).messages;
    heard.calls += 1;
    heard.chars += system.content.length + user.content.length;
    const delta = { content: JSON.stringify(answerTo(system.content, user.content)) };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: "stop" }] })}\n\ndata: [DONE]\n\n`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, heard };
}

/** A server with a compiled collection of this many sources. Gives a function that changes one and measures a pass. */
async function compiled(size: number) {
  const { url, heard } = await startModel();
  const data = newData({ LLM_BASE_URL: url, LLM_MODEL: "bench" });
  const collection = "Handbook";
  const { token, ids } = await data.prepare(async (app) => {
    const call = await app.commandLine();
    await call("create_collection", { name: collection });
    const made = Array.from({ length: size }, (_, at) =>
      call("create_term", {
        term: `topic-${Math.floor(at / SOURCES_PER_TOPIC)}`,
        definition: `Fact ${at}.`,
        collection,
      }),
    );
    return { ids: (await Promise.all(made)).map(({ id }) => id), ...(await call("create_key", { agent: "owner" })) };
  });
  const client = connect((await data.serve()).url, token);

  async function pass() {
    const { id } = await client.tool("compile_collection", { collection });
    // Polled, since following a run gathers news for longer than a short pass takes.
    const live = () => client.get("/api/runs?live=true");
    while ((await live()).runs.length > 0) await sleep(2);
    return id;
  }
  const briefOf = (id: string) => client.get(`/api/change-brief?id=${id}`);
  while ((await briefOf(await pass())).has_more);

  let changes = 0;
  return async () => {
    const at = changes * SOURCES_PER_TOPIC;
    await client.tool("update_term", { id: ids[at], definition: `Later fact ${changes++}.\nFact ${at}.` });
    Object.assign(heard, { calls: 0, chars: 0 });
    let id = "";
    const ms = await timed(async () => {
      id = await pass();
    });
    const { summary } = await briefOf(id);
    if (summary !== "Read 1 source: 1 addition.") throw new Error(`A pass went wrong: ${summary}`);
    return { ms, ...heard };
  };
}

export default (async (report) => {
  const samples = await alternate(ROUNDS, { small: await compiled(100), large: await compiled(1000) });
  const measures = [
    ["ms", "A pass after one source of 1,000 has changed", "ms"],
    ["calls", "Its model calls", ""],
    ["chars", "The characters that it sends the model", ""],
  ] as const;
  for (const [field, label, unit] of measures) {
    const [small, large] = [samples.small, samples.large].map((side) => median(side.map((sample) => sample[field])));
    report(label, large as number, { unit });
    report("  against one source of 100", (large as number) / (small as number), { unit: "x", atMost: 2 });
  }
}) satisfies Scenario;
