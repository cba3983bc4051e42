// Codex has no background hook that can start a turn, so its waiter is a process of its own that calls `codex queue`.
import { execFile, spawn } from "node:child_process";
import { promisify } from "node:util";
import { SECOND } from "../../kernel/clock.ts";
import { ownCommand } from "../program.ts";
import { NUDGE } from "../wording.ts";
import { waitAndWake } from "./waiter.ts";
import { Window } from "./windows.ts";

export function startWaiter(agent: string, { session }: Window): void {
  const { command, args } = ownCommand("codex-waiter", agent, session, String(process.ppid));
  spawn(command, args, { detached: true, stdio: "ignore", windowsHide: true }).unref();
}

export async function keepWakingCodex(agent: string, thread: string, clientPid: number): Promise<void> {
  async function wake() {
    // The text arrives as the user's own message, which is why it is fixed.
    await promisify(execFile)("codex", ["queue", "--thread", thread, "--message", NUDGE], { timeout: 30 * SECOND });
  }
  while (await waitAndWake({ agent, window: new Window(agent, thread), clientPid, wake }));
}
