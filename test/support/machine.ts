import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { runCli, spawnCli } from "./cli.ts";
import { scratchFolder } from "./resources.ts";

/** A user's home, in which the built command runs. With `env` left empty it has no way to the bus's data. */
export function newMachine(env = {}) {
  const home = realpathSync(scratchFolder());
  const options = (more = {}) => ({ home, ...more, cwd: join(home, more.cwd ?? ""), env: { ...env, ...more.env } });
  const machine = {
    home,
    run: (args, more) => runCli(args, options(more)),
    spawn: (args, more) => spawnCli(args, options(more)),
    read: (file) => readFileSync(join(home, file), "utf8"),
    write(file, content, mode) {
      mkdirSync(dirname(join(home, file)), { recursive: true });
      writeFileSync(join(home, file), content, { mode });
    },
    /** Every file's text, by its path in the home. */
    files: () =>
      Object.fromEntries(
        readdirSync(home, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => relative(home, join(entry.parentPath, entry.name)))
          .map((file) => [file, machine.read(file)]),
      ),
    connection: (agent) => JSON.parse(machine.read(connectionOf(agent))),
    /** What `connect` would keep for an agent of this bus, without the time that it takes. */
    adopt: (bus, agent, type, more) =>
      machine.write(connectionOf(agent), JSON.stringify({ type, url: bus.url, key: bus[agent].token, ...more }), 0o600),
  };
  return machine;
}

export const connectionOf = (agent) => `.config/agent-bus/agents/${agent}/connection.json`;
