import { type Command, InvalidArgumentError, Option } from "commander";
import { CAPABILITIES, type Capability } from "../../kernel/worker-jobs/catalogue.ts";
import { print, printable, table } from "../output.ts";
import { stopSignal } from "../stopping.ts";
import { withCaller } from "../with-app.ts";

const MAX_TIMEOUT_MINUTES = 720;
const PURPOSES = {
  office: "convert documents and extract their text, with LibreOffice",
  media: "trim and transcode video and sound, with ffmpeg",
};

function minutes(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_TIMEOUT_MINUTES) return Number(text);
  throw new InvalidArgumentError(`It must be above 0, and at most ${MAX_TIMEOUT_MINUTES}.`);
}

async function runWorker(capability: Capability, options: { url?: string; sandbox: boolean; timeout?: number }) {
  const [{ busOrigin }, { work }] = await Promise.all([
    import("../../local/connections.ts"),
    import("../../local/worker/work.ts"),
  ]);
  const key = process.env.AGENT_BUS_KEY?.trim();
  if (!key) throw new Error("Set AGENT_BUS_KEY to a worker's key. `agent-bus worker add` makes one.");
  const url = busOrigin(options.url || process.env.AGENT_BUS_URL || "http://127.0.0.1:43123");
  const log = (line: string) => console.error(printable(line));
  const { sandbox, timeout: timeoutMinutes } = options;
  await work({ url, key }, { capability, sandbox, timeoutMinutes, signal: stopSignal(), log });
}

export function addWorkerCommands(program: Command): void {
  const worker = program.command("worker").description("run a worker for office or media jobs, and manage their keys");

  for (const capability of CAPABILITIES) {
    worker
      .command(capability)
      .description(`${PURPOSES[capability]}; the key is in AGENT_BUS_KEY`)
      .option("--url <url>", "the bus's address (default: AGENT_BUS_URL, or http://127.0.0.1:43123)")
      .option("--timeout <minutes>", "fail a job that takes longer (default: 5 for office, 60 for media)", minutes)
      .option("--no-sandbox", "run the program without bubblewrap, so that only its own settings confine it")
      .action((options) => runWorker(capability, options));
  }

  worker
    .command("add <name>")
    .description("make a worker's key, and show it once")
    .addOption(new Option("--capability <kind>", "the jobs that it takes").choices(CAPABILITIES).makeOptionMandatory())
    .action(async (name, { capability }, command) => {
      const { token, ...added } = await withCaller(command, (call) => call("create_worker", { name, capability }));
      const result = { name: added.name, capability, token };
      print(
        command,
        result,
        () =>
          `The key is shown only once. Start ${added.name} with:\nAGENT_BUS_KEY=${token} agent-bus worker ${capability}`,
      );
    });

  worker
    .command("list")
    .description("list the workers, and say which are online")
    .action(async (_options, command) => {
      const { workers } = await withCaller(command, (call) => call("list_workers", {}));
      const rows = workers.map(({ name, capability, online, last_seen, program }) => [
        name,
        capability,
        online ? "online" : (last_seen ?? "never"),
        program ?? "",
      ]);
      print(command, { workers }, () =>
        rows.length > 0 ? table(["NAME", "JOBS", "SEEN", "PROGRAM"], rows) : "There are no workers.",
      );
    });

  worker
    .command("revoke <name>")
    .description("end a worker's key; its jobs go back to the queue")
    .action(async (name, _options, command) => {
      const result = await withCaller(command, (call) => call("revoke_worker", { name }));
      print(command, { name: result.name, revoked: true }, () => `Revoked ${result.name}.`);
    });
}
