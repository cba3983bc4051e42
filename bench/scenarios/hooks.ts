import { spawnSync } from "node:child_process";
import { alternate, BIN, median, newData, type Scenario, scratchFolder, timed } from "../support/index.ts";

export default (async (report) => {
  const data = newData();
  const server = await data.serve();
  const env = { ...data.env, HOME: scratchFolder(), PORT: new URL(server.url).port };
  const input = JSON.stringify({ session_id: "bench" });

  /** A hook that did nothing would be quick too, so each must print what it should. */
  const node =
    (expected: RegExp, ...args: string[]) =>
    () =>
      timed(() => {
        const { stdout, stderr } = spawnSync(process.execPath, args, { env, input, encoding: "utf8" });
        if (!expected.test(stdout)) throw new Error(`${args.join(" ")} printed ${stdout}${stderr}`);
      });
  const hook = (expected: RegExp, name: string) => node(expected, BIN, "hook", name, "--agent", "claude");
  await node(/Claude Code is claude/, BIN, "connect", "claude")();
  await node(/msg_/, BIN, "send", "--to", "claude", "Is the build green?")();

  async function compare(hooks: Record<string, () => Promise<number>>) {
    const { bare, ...times } = await alternate(15, { ...hooks, bare: node(/^$/, "-e", "0") });
    for (const [label, each] of Object.entries<number[]>(times)) {
      report(`${label}, against a bare node -e 0`, median(each) / median(bare), { unit: "x", atMost: 3 });
    }
  }
  await compare({
    "The start hook": hook(/Unseen messages: 1/, "start"),
    "The prompt hook": hook(/^$/, "prompt"),
    "The stop hook": hook(/"block"/, "stop"),
  });
  await server.stop();
  await compare({ "The start hook with the server down": hook(/cannot be reached/, "start") });
}) satisfies Scenario;
