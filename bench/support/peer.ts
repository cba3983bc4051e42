import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defer, scratchFolder, startProgram } from "./processes.ts";
import { TEXT } from "./requests.ts";

export const PEER = "agent-relay@1.6.0";

/** Outside the project, and only once. Of all its install scripts, only its SQLite driver's is run. */
function install(): string {
  const folder = join(homedir(), ".cache", "agent-bus-bench", PEER);
  const done = join(folder, "installed");
  if (!existsSync(done)) {
    console.info(`  Installing ${PEER} in ${folder}. This needs a C++ compiler and takes a few minutes.`);
    mkdirSync(folder, { recursive: true });
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", PEER], { cwd: folder });
    execFileSync("npm", ["rebuild", "--prefix", folder, "--ignore-scripts=false", "better-sqlite3"], { cwd: folder });
    writeFileSync(done, "");
  }
  return join(folder, "node_modules", "agent-relay");
}

/** One function for each pair of agents. It sends a message, and resolves when the other of the pair has it. */
export async function startPeer(pairs: number): Promise<(() => Promise<void>)[]> {
  const installed = install();
  const folder = scratchFolder();
  const program = fileURLToPath(new URL("peer-server.mjs", import.meta.url));
  const { url: socketPath } = await startProgram([program, installed, folder], { HOME: folder });
  const { RelayClient } = await import(join(installed, "dist/wrapper/client.js"));
  // Its client prints every delivery, which would count against it.
  const { log } = console;
  console.log = () => {};
  defer(() => Object.assign(console, { log }));

  async function joinAs(agentName: string) {
    const client = new RelayClient({ socketPath, agentName, quiet: true, reconnect: false });
    defer(() => client.destroy());
    const ready = new Promise<void>((resolve) => {
      client.onStateChange = (state: string) => state === "READY" && resolve();
    });
    await client.connect();
    await ready;
    return client;
  }

  const senders = [];
  for (let pair = 0; pair < pairs; pair++) {
    const [sender, recipient] = [await joinAs(`from${pair}`), await joinAs(`to${pair}`)];
    senders.push(
      () =>
        new Promise<void>((resolve) => {
          recipient.onMessage = () => resolve();
          sender.sendMessage(`to${pair}`, TEXT);
        }),
    );
  }
  return senders;
}
