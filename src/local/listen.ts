import { spawn } from "node:child_process";
import { once } from "node:events";
import { plural, SECOND } from "#kernel";
import type { Access } from "./connections.ts";
import { envelopesOf, isEmpty, nextNews, pause } from "./news.ts";

/** Mail that comes within this long of the first joins its run. */
const BURST_MS = 300;
const RETRY_SECONDS = [1, 30];

interface Listening {
  command: string;
  signal: AbortSignal;
  log(line: string): void;
}

/** Runs the command for each batch of news, one run at a time, until the signal is aborted. */
export async function listen(access: Access, listening: Listening): Promise<void> {
  const { signal, log } = listening;
  const onTrouble = ({ message }: Error) => log(`${message} Still trying.`);
  log(`Waiting for mail from ${access.url}.`);

  for (let since = 0, failures = 0; !signal.aborted; ) {
    const first = await nextNews(access, { since, signal, onTrouble });
    if (!first) return;
    await pause(BURST_MS, signal);
    const news = isEmpty(first) ? first : await nextNews(access, { since, signal, onTrouble, seconds: 0 });
    if (!news) return;

    const failure = isEmpty(news) ? undefined : await run(access, envelopesOf(news), listening);
    const retrySeconds = failure ? RETRY_SECONDS[failures] : undefined;
    if (failure && !signal.aborted) {
      log(
        `The command ${failure}. ${retrySeconds ? `Trying again in ${retrySeconds} s.` : "Its mail stays in the inbox."}`,
      );
    }
    // The cursor stays for a retry, which leaves out whatever the failed run did read.
    [since, failures] = retrySeconds ? [since, failures + 1] : [news.cursor, 0];
    if (retrySeconds) await pause(retrySeconds * SECOND, signal);
  }
}

/** Resolves to what went wrong, if anything did. */
async function run({ url, key }: Access, envelopes: string[], { command, signal, log }: Listening) {
  log(`Running the command for ${plural(envelopes.length, "item")}.`);
  // The shell sees the user's own command and nothing else. In a group of its own, so that all of it can be stopped.
  const child = spawn(command, {
    shell: true,
    detached: process.platform !== "win32",
    stdio: ["pipe", "inherit", "inherit"],
    env: { ...process.env, AGENT_BUS_URL: url, AGENT_BUS_KEY: key, AGENT_BUS_LISTENER: "1" },
  });
  const stop = () => (process.platform === "win32" ? child.kill() : process.kill(-(child.pid as number)));
  signal.addEventListener("abort", stop);
  // A command may well ignore its input, and call read_inbox.
  child.stdin.on("error", () => {}).end(`${envelopes.join("\n\n")}\n`);

  const [code, killer] = await once(child, "exit").finally(() => signal.removeEventListener("abort", stop));
  return code === 0 ? undefined : killer ? `was ended by ${killer}` : `exited with code ${code}`;
}
