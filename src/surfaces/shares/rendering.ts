import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { builtPath, SECOND } from "#kernel";
import type { Source } from "#kernel/markdown/document";
import type { Log } from "#runtime";
import type { Artifact } from "#workspace/artifacts";

const TIME_LIMIT_MS = 15 * SECOND;
const MEMORY_LIMIT_MB = 256;
const CACHED_RENDERINGS = 32;

/** Least recently used first. */
const renderings = new Map<string, Promise<string | undefined>>();
let lastInLine: Promise<unknown> = Promise.resolve();

/** A stranger's visit must not hold up the bus. */
async function renderInThread(source: Source): Promise<string> {
  const worker = new Worker(builtPath("render-worker.js"), {
    workerData: source,
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
    env: {},
    execArgv: [],
  });
  try {
    return (await once(worker, "message", { signal: AbortSignal.timeout(TIME_LIMIT_MS) }))[0];
  } finally {
    await worker.terminate();
  }
}

/** Markdown or code as HTML, one at a time and once for each version. Undefined for a text that is beyond the parser. */
export function renderArtifact({ id, version, data, body }: Artifact, log: Log): Promise<string | undefined> {
  const key = `${id} ${version}`;
  let rendering = renderings.get(key);
  if (!rendering) {
    rendering = lastInLine
      .then(() => renderInThread({ ...data, content: body }))
      .catch((err) => void log.warn({ err, artifact: id }, "cannot render an artifact; it is shown as text"));
    lastInLine = rendering;
  }
  renderings.delete(key);
  renderings.set(key, rendering);
  for (const stale of [...renderings.keys()].slice(0, -CACHED_RENDERINGS)) renderings.delete(stale);
  return rendering;
}
