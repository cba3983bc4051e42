// A worker thread's entry point, built as dist/function-worker.js. It serves one call and is then thrown away, so
// only large handles are freed.
import { parentPort, workerData } from "node:worker_threads";
import release from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle } from "quickjs-emscripten-core";
import { PRELUDE } from "./prelude.ts";
import {
  type Assignment,
  MAX_LOG_CHARS,
  MAX_REQUEST_CHARS,
  MAX_REQUESTS,
  MAX_VALUE_CHARS,
  type Reply,
  type Report,
} from "./protocol.ts";

const PAGES_PER_MB = 16;
const INITIAL_MB = 16;
const STACK_BYTES = 512 << 10;

/** QuickJS's own limit misses many small allocations. This one cannot, and it knows when it has refused. */
class BoundedMemory extends WebAssembly.Memory {
  isFull = false;

  override grow(pages: number) {
    this.isFull = true;
    const before = super.grow(pages);
    this.isFull = false;
    return before;
  }
}

const { wasmModule, memoryMb, source, input, hasNetwork }: Assignment = workerData;
const report = (message: Report) => parentPort?.postMessage(message);

const memory = new BoundedMemory({ initial: INITIAL_MB * PAGES_PER_MB, maximum: memoryMb * PAGES_PER_MB });
const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(release, { wasmModule, wasmMemory: memory }));
const vm = quickJs.newRuntime({ maxStackSizeBytes: STACK_BYTES }).newContext();

/** Measured before it is copied out, so that the function cannot fill this thread's heap. */
function textOf(handle: QuickJSHandle | undefined, maxChars: number): string | undefined {
  if (!handle || vm.typeof(handle) !== "string") return undefined;
  return vm.getNumber(vm.getProp(handle, "length")) > maxChars ? undefined : vm.getString(handle);
}

const host = vm.newObject();
function offer(name: string, serve: (text: string) => QuickJSHandle | undefined) {
  const checked = (handle: QuickJSHandle) => {
    const text = textOf(handle, MAX_REQUEST_CHARS);
    if (text === undefined) throw new RangeError(`${name} takes at most ${MAX_REQUEST_CHARS} characters`);
    return serve(text);
  };
  vm.setProp(host, name, vm.newFunction(name, checked));
}

let logRoom = MAX_LOG_CHARS;
offer("log", (line) => {
  if (logRoom > 0) report({ type: "log", line: line.length < logRoom ? line : `${line.slice(0, logRoom)}…` });
  logRoom -= line.length + 1;
  return undefined;
});
offer("btoa", (text) => vm.newString(btoa(text)));
offer("atob", (text) => vm.newString(atob(text)));

const requests = { made: 0, answered: 0 };
if (hasNetwork) {
  offer("request", (json) => {
    if (requests.made === MAX_REQUESTS) throw new RangeError(`A call may make at most ${MAX_REQUESTS} requests`);
    report({ type: "request", id: ++requests.made, json });
    return vm.newNumber(requests.made);
  });
}

const prelude = vm.unwrapResult(vm.callFunction(vm.unwrapResult(vm.evalCode(PRELUDE)), vm.undefined, host));
const inside = (name: string, ...args: QuickJSHandle[]) => vm.callMethod(prelude, name, args);

function reportThrown(error: QuickJSHandle) {
  if (memory.isFull) return report({ type: "failed", fault: "memory" });
  const described = inside("describe", error);
  const said = described.error ? undefined : textOf(described.value, MAX_VALUE_CHARS);
  report({ type: "failed", fault: "threw", said });
}

/** Lets the function go as far as it can without another reply. */
function advance(promise: QuickJSHandle) {
  const { error } = vm.runtime.executePendingJobs();
  if (error) return reportThrown(error);
  const state = vm.getPromiseState(promise);
  if (state.type === "rejected") return reportThrown(state.error);
  if (state.type === "fulfilled") {
    const json = textOf(state.value, MAX_VALUE_CHARS);
    return report(json === undefined ? { type: "failed", fault: "output" } : { type: "returned", json });
  }
  if (requests.made === requests.answered) report({ type: "failed", fault: memory.isFull ? "memory" : "stuck" });
}

function start() {
  const loaded = vm.evalCode(source, "function.js", { type: "global" });
  if (loaded.error) return reportThrown(loaded.error);
  if (vm.dump(vm.unwrapResult(inside("hasHandler"))) !== true) return report({ type: "failed", fault: "no_handler" });
  if (input === undefined) return report({ type: "returned", json: "null" });

  const called = inside("call", vm.newString(input));
  if (called.error) return reportThrown(called.error);
  parentPort?.on("message", (reply: Reply) => {
    requests.answered++;
    const { error } = vm.newString(JSON.stringify(reply)).consume((json) => inside("receive", json));
    if (error) reportThrown(error);
    else advance(called.value);
  });
  advance(called.value);
}

// QuickJS itself can give way, as when it has no memory left to say that it has none.
process.on("uncaughtException", () => report({ type: "failed", fault: memory.isFull ? "memory" : "crashed" }));
report({ type: "started" });
start();
