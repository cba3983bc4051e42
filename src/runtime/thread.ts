import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { builtPath, SECOND } from "#kernel";

const TIME_LIMIT_MS = 15 * SECOND;
const MEMORY_LIMIT_MB = 256;

const inTurn = pLimit(1);

async function run(program: string, workerData: unknown) {
  const resourceLimits = { maxOldGenerationSizeMb: MEMORY_LIMIT_MB };
  const worker = new Worker(builtPath(program), { workerData, resourceLimits, env: {}, execArgv: [] });
  try {
    return (await once(worker, "message", { signal: AbortSignal.timeout(TIME_LIMIT_MS) }))[0];
  } finally {
    await worker.terminate();
  }
}

/** Parses a stranger's text where it cannot hold up the bus: one at a time, within limits on time and memory. */
export const inThread = (program: string, input: unknown): Promise<string> => inTurn(run, program, input);
