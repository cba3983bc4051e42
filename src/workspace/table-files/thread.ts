import { on } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { BusError, builtPath, tooLong } from "#kernel";
import type { StoredValue } from "#storage";
import type { Findings, News, Task } from "./reader/worker.ts";

/** Rows stream through. Only a workbook's table of texts is held whole. */
const HEAP = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 24 };

export type Use<T> = (findings: Findings, batches: AsyncIterable<StoredValue[]>) => Promise<T>;

async function run<T>(task: Task, signal: AbortSignal, use: Use<T>): Promise<T> {
  signal.throwIfAborted();
  // The reader needs none of the server's secrets or flags.
  const worker = new Worker(builtPath("table-worker.js"), {
    workerData: task,
    resourceLimits: HEAP,
    env: {},
    execArgv: [],
  });
  const inbox = on(worker, "message", { signal });

  async function receive() {
    const news: News = (await inbox.next()).value[0];
    if ("refusal" in news) throw new BusError(news.refusal.error, news.refusal.detail);
    return news;
  }

  async function* batches() {
    // One batch ahead, so that the next is read while this one is stored.
    worker.postMessage(null);
    for (let news = await receive(); "values" in news; news = await receive()) {
      worker.postMessage(null);
      yield news.values;
    }
  }

  try {
    worker.postMessage(null);
    const { findings } = (await receive()) as { findings: Findings };
    return await use(findings, batches());
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    throw tooLong("The workbook holds too much distinct text to read. Save the sheet as CSV.");
  } finally {
    await worker.on("error", () => {}).terminate();
  }
}

const inTurn = pLimit(1);

/** Reads a file off the server's own thread. Files take turns, so that any number of them need the memory of one. */
export const readInThread = <T>(task: Task, signal: AbortSignal, use: Use<T>): Promise<T> =>
  inTurn(() => run(task, signal, use));
