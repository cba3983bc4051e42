import { setMaxListeners } from "node:events";
import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { z } from "zod";
import { type BusError, builtPath, SECOND, wellFormed } from "#kernel";
import { type Services, validate } from "#runtime";
import { type Cause, DEADLINE_SECONDS, failure } from "./failure.ts";
import { type Assignment, MAX_REQUESTS, type Report } from "./protocol.ts";
import { answer } from "./requests.ts";
import { inTurn } from "./turns.ts";

const WATCH_MS = 50;
/** Enough that QuickJS reaches its own limit first, and throws an error that names the line. */
const THREAD_STACK_MB = 16;
const Value = z.unknown();

/** Threads share its code, and none of its state. One that compiled its own would also wait for that before it ended. */
const QUICKJS = await WebAssembly.compile(await readFile(builtPath("quickjs.wasm")));

export interface Execution {
  /** Whose line it waits in. */
  name: string;
  source: string;
  /** Without it the source is only loaded, to see that it defines a handler. */
  input?: Record<string, unknown>;
  hasNetwork?: boolean;
  signal?: AbortSignal | undefined;
}

type Ending = { value: unknown } | { cause: Cause; said?: string | undefined };
type Outcome = { log: string[]; ms: number } & ({ value: unknown; error?: never } | { error: BusError });

/** Runs a function in a new thread, which shares nothing with any other call. */
export const execute = (services: Services, execution: Execution): Promise<Outcome> =>
  inTurn(execution.name, () => inNewThread(services, execution));

async function inNewThread({ settings, fetch }: Services, { source, input, hasNetwork = false, signal }: Execution) {
  const log: string[] = [];
  if (signal?.aborted) return { log, ms: 0, error: failure(settings, "abandoned", 0) };

  const workerData: Assignment = {
    ...{ source, hasNetwork, input: JSON.stringify(input) },
    wasmModule: QUICKJS,
    memoryMb: settings.FUNCTION_MEMORY_MB,
  };
  const resourceLimits = { stackSizeMb: THREAD_STACK_MB };
  const worker = new Worker(builtPath("function-worker.js"), { workerData, resourceLimits, env: {}, execArgv: [] });
  const over = new AbortController();
  setMaxListeners(MAX_REQUESTS + 1, over.signal);
  let startedAt = performance.now();
  let requests = 0;
  let watch: NodeJS.Timeout | undefined;

  /** From outside, because a regular expression or a sort never looks up to be interrupted. */
  function watchTime(end: (ending: Ending) => void) {
    startedAt = performance.now();
    const atStart = worker.performance.eventLoopUtilization();
    watch = setInterval(() => {
      const { active } = worker.performance.eventLoopUtilization(atStart);
      if (active > settings.FUNCTION_SECONDS * SECOND) end({ cause: "time" });
      else if (performance.now() - startedAt > DEADLINE_SECONDS * SECOND) end({ cause: "deadline" });
    }, WATCH_MS);
  }

  async function serve(id: number, json: string) {
    requests++;
    const { reply, line } = await answer(fetch, id, json, over.signal);
    if (over.signal.aborted) return;
    log.push(line);
    worker.postMessage(reply);
  }

  try {
    const ending = await new Promise<Ending>((end, reject) => {
      signal?.addEventListener("abort", () => end({ cause: "abandoned" }), { signal: over.signal });
      worker.on("error", reject).on("message", (report: Report) => {
        if (over.signal.aborted) return;
        if (report.type === "started") watchTime(end);
        else if (report.type === "log") log.push(wellFormed(report.line));
        else if (report.type === "request") void serve(report.id, report.json);
        else end(report.type === "returned" ? read(report.json) : { cause: report.fault, said: report.said });
      });
    });
    const measured = { log, ms: Math.round(performance.now() - startedAt) };
    if ("value" in ending) return { ...measured, ...ending };
    return { ...measured, error: failure(settings, ending.cause, requests, ending.said) };
  } finally {
    clearInterval(watch);
    over.abort();
    await worker.terminate();
  }
}

/** Held to the rules of an argument, so that it can be stored, shown and passed along a chain. */
function read(json: string): Ending {
  try {
    return { value: validate(Value, JSON.parse(json)) };
  } catch {
    return { cause: "unreadable" };
  }
}
