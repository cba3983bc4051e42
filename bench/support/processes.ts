import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { type App, openApp } from "#app";
import { parseSettings } from "#kernel";
import { createLog } from "#runtime";

export const BIN = fileURLToPath(new URL("../../dist/agent-bus.js", import.meta.url));

const SILENT = createLog("silent");

let cleanups: (() => unknown)[] = [];

/** Runs when the scenario ends, latest first. */
export const defer = (cleanup: () => unknown) => void cleanups.push(cleanup);

export async function cleanUp(): Promise<void> {
  for (const cleanup of cleanups.reverse()) await cleanup();
  cleanups = [];
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "agent-bus-bench-"));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a Node program that prints `listening on ADDRESS`. Its log goes to a file, as in production. */
export async function startProgram(args: string[], env: Record<string, string> = {}) {
  const log = openSync(join(scratchFolder(), "log"), "w");
  const child = spawn(process.execPath, args, {
    env: { PATH: process.env.PATH, ...env },
    stdio: ["ignore", "pipe", log],
  });
  const exited = once(child, "exit");
  const stop = async () => void (child.kill() && (await exited));
  defer(stop);
  const memoryMb = () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024;
  // Linux only. The first figure is the main thread's time on a processor, in nanoseconds.
  const cpuMs = () => Number.parseInt(readFileSync(`/proc/${child.pid}/schedstat`, "utf8"), 10) / 1e6;
  /** Resolves once work in the background, such as indexing for search, has ended. */
  async function untilIdle() {
    for (let before = -Infinity; cpuMs() - before > 50; await sleep(2000)) before = cpuMs();
  }

  for await (const line of createInterface(child.stdout as NodeJS.ReadableStream)) {
    const url = /listening on (\S+)/.exec(line)?.[1];
    if (url) return { url, pid: child.pid, memoryMb, cpuMs, untilIdle, stop };
  }
  throw new Error(`${args.join(" ")} exited before it listened.`);
}

/** Fresh data. `prepare` fills it through the real code, in this process; `serve` starts the built server on it. */
export function newData(settings: Record<string, string> = {}) {
  const env = { AGENT_BUS_DATA_DIR: scratchFolder(), PORT: "0", RATE_LIMIT_MAX: "0", ...settings };

  async function prepare<T>(work: (app: App) => Promise<T>): Promise<T> {
    const app = await openApp(parseSettings(env.AGENT_BUS_DATA_DIR, env), { log: SILENT });
    try {
      return await work(app);
    } finally {
      await app.close();
    }
  }

  return {
    env,
    prepare,
    /** Returns their keys, and puts them in the room `general` with the owner. */
    register: (names: readonly string[]) =>
      prepare(async (app) => {
        const call = await app.commandLine();
        const agents = await Promise.all(names.map((name) => call("register_agent", { name })));
        await call("seed_room", { name: "general", members: ["owner", ...names.slice(0, 100)] });
        return agents.map(({ token }) => token);
      }),
    serve: (nodeOptions: string[] = []) => startProgram([...nodeOptions, BIN, "serve"], env),
  };
}
