// A worker thread's entry point, built as dist/pattern-worker.js.
import { runInNewContext } from "node:vm";
import { parentPort, workerData } from "node:worker_threads";

/** Far less than a thread is allowed, since other work waits in line behind this. */
const TIME_LIMIT_MS = 1000;

const { pattern, texts }: { pattern: string; texts: string[] } = workerData;
const matches = () => texts.some((text) => new RegExp(pattern, "i").test(text));

try {
  parentPort?.postMessage(String(runInNewContext("matches()", { matches }, { timeout: TIME_LIMIT_MS })));
} catch {
  parentPort?.postMessage("gave up");
}
