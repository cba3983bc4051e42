import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { scratchFolder, until } from "./resources.ts";

export const BIN = fileURLToPath(new URL("../../dist/agent-bus.js", import.meta.url));

/** Starts the built command with an empty home and only the given environment. `through` is a command that execs it. */
export function spawnCli(args, { env = {}, home = scratchFolder(), cwd = home, through = [] } = {}) {
  const [program, ...words] = [...through, process.execPath, BIN, ...args];
  const child = spawn(program, words, { cwd, env: { PATH: process.env.PATH, HOME: home, ...env } });
  const running = { child, home, stdout: "", stderr: "", exited: once(child, "close").then(([code]) => code) };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      running[stream] += chunk;
    });
  }
  // A command that exits without reading its input is no fault of the test's.
  child.stdin.on("error", () => {});
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await running.exited;
  });
  return running;
}

export async function runCli(args, { input = "", ...options } = {}) {
  const running = spawnCli(args, options);
  running.child.stdin.end(input);
  const code = await running.exited;
  const { stdout, stderr, home } = running;
  return { code, stdout, stderr, home, json: code === 0 && args.includes("--json") ? JSON.parse(stdout) : undefined };
}

/** `serve`, in a process of its own, once it listens. */
export async function spawnServer(options = {}, args = []) {
  const running = spawnCli(["serve", ...args], { ...options, env: { PORT: "0", ...options.env } });
  const listening = () => /listening on (\S+)/.exec(running.stdout)?.[1];
  await until(() => listening() || running.child.exitCode !== null);
  if (!listening()) throw new Error(`serve exited: ${running.stderr}`);
  return Object.assign(running, { url: listening() });
}
