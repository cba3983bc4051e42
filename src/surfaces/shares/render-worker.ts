// A worker thread's entry point, built as dist/render-worker.js.
import { parentPort, workerData } from "node:worker_threads";
import { render } from "#kernel/markdown/document";

parentPort?.postMessage(render(workerData));
