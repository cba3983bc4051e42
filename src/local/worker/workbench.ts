import { spawn } from "node:child_process";
import { once } from "node:events";
import { lstat, mkdtemp, readdir, rm } from "node:fs/promises";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { DAY } from "#kernel";
import type { Order } from "#kernel/worker-jobs";
import { sandboxAround } from "./sandbox.ts";

const PREFIX = "agent-bus-job-";
const KEPT_CHARS = 600;
/** How the sandbox reports a program that was stopped from outside, as for want of memory. */
const KILLED = [128 + constants.signals.SIGKILL, 128 + constants.signals.SIGTERM];
const MACHINE_FAULT = /^bwrap: |No space left on device|Cannot allocate memory/m;

/** The job cannot be done with this input, so another attempt is of no use. */
export class Unworkable extends Error {}

/** A folder for one job, and the only way to run a program. */
export interface Workbench {
  folder: string;
  /** Gives the start of what it printed. No shell is involved, and it gets none of the worker's environment. */
  run(program: string, args: string[]): Promise<string>;
  /** The path of a file that a program made in the folder. A link would lead the worker out of the sandbox. */
  made(name: string): Promise<string | undefined>;
}

/** One capability's program. */
export interface Toolkit {
  program: string;
  versionFlag: string;
  timeoutMinutes: number;
  /** `input` is relative to the folder. Gives the path of the result, which need not go far past `maxBytes`. */
  perform(bench: Workbench, job: { order: Order; input: string; maxBytes: number }): Promise<string>;
}

interface Conditions {
  sandbox: boolean;
  /** Kills the program, and whatever it started. */
  signal: AbortSignal;
}

async function run(folder: string, { sandbox, signal }: Conditions, command: string[]): Promise<string> {
  signal.throwIfAborted();
  const [program = "", ...args] = sandbox ? [...sandboxAround(folder), ...command] : command;
  const child = spawn(program, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, LANG: "C.UTF-8" },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  let printed = "";
  let isOurFault = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      printed = (printed + text).slice(0, KEPT_CHARS);
      isOurFault ||= MACHINE_FAULT.test(text);
    });
  }
  function kill() {
    try {
      process.kill(-(child.pid as number), "SIGKILL");
    } catch {
      // It has just ended.
    }
  }
  signal.addEventListener("abort", kill);
  const [code, killer] = await once(child, "close").finally(() => signal.removeEventListener("abort", kill));
  signal.throwIfAborted();

  const said = printed.replaceAll(folder, ".").trim();
  if (code === 0) return said;
  if (killer || KILLED.includes(code)) throw new Error(`${command[0]} was killed, perhaps for want of memory.`);
  throw new (isOurFault ? Error : Unworkable)(`${command[0]} failed: ${said}`);
}

export async function withWorkbench<T>(conditions: Conditions, work: (bench: Workbench) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), PREFIX));
  try {
    return await work({
      folder,
      run: (program, args) => run(folder, conditions, [program, ...args]),
      async made(name) {
        const found = await lstat(join(folder, name)).catch(() => undefined);
        return found?.isFile() ? join(folder, name) : undefined;
      },
    });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Removes what killed workers left. Others may be at work here, so only folders older than any job can be. */
export async function sweepWorkbenches(): Promise<void> {
  for (const name of (await readdir(tmpdir())).filter((each) => each.startsWith(PREFIX))) {
    const path = join(tmpdir(), name);
    const found = await lstat(path).catch(() => undefined);
    if (found && found.uid === process.getuid?.() && found.mtimeMs < Date.now() - DAY) {
      await rm(path, { recursive: true, force: true });
    }
  }
}
