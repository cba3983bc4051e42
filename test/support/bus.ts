import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { enrol } from "#bus/members";
import { signInsReady, startSession } from "#bus/sign-in";
import { parseSettings, SERVER } from "#kernel";
import { createLog } from "#runtime";
import { headSeq } from "#storage";
import { sessionCookieName } from "#surfaces/http";
import { startServer } from "../../src/cli/server.ts";
import { runCli } from "./cli.ts";
import { clientFor } from "./client.ts";
import { dataFolder, migratedDatabase, migratedFolder } from "./migrated-database.ts";
import { until } from "./resources.ts";

/**
 * A real server in this process, on a fresh database. The agents and the owner are in the room `general`, and each
 * is a client on the result: `const { codex, claude, owner } = await startBus()`. The owner is a signed-in browser.
 */
export async function startBus({
  agents = ["codex", "claude"],
  toolsets,
  settings = {},
  engine = process.env.TEST_ENGINE,
  network,
} = {}) {
  const env = {
    AGENT_BUS_DATA_DIR: engine === "postgres" ? dataFolder() : await migratedFolder(),
    PORT: "0",
    RATE_LIMIT_MAX: "0",
    ...(engine === "postgres" && { DATABASE_URL: await migratedDatabase() }),
    ...Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value)])),
  };
  const bus = await serverOn(env, { skew: 0 }, network);

  for (const name of agents) bus[name] = await bus.register(name, { toolsets });
  await bus.admin("seed_room", { name: "general", members: ["owner", ...agents] });
  bus.owner = await bus.signIn("owner");
  return bus;
}

async function serverOn(env, time, network) {
  let server: Awaited<ReturnType<typeof startServer>> | undefined;
  const bus = {
    env,
    /** Every line that the server has logged. */
    log: [],
    now: () => Date.now() + time.skew,

    async start(changedSettings = {}) {
      Object.assign(env, changedSettings);
      const log = createLog("info", { write: (line) => bus.log.push(JSON.parse(line)) });
      server = await startServer(parseSettings(env.AGENT_BUS_DATA_DIR, env), { log, clock: bus.now, network });
      env.PORT = new URL(server.localUrl).port;
      Object.assign(bus, { app: server.app, url: server.localUrl, setupLink: server.setupLink });
    },
    async stop() {
      await server?.stop();
      server = undefined;
      // Two turns of the event loop, in which fetch learns that its kept connections have closed.
      for (let turn = 0; turn < 2; turn++) await setImmediate();
    },
    async restart(changedSettings) {
      await bus.stop();
      await bus.start(changedSettings);
    },
    /** Another server on the same database and clock. */
    secondServer: () => serverOn({ ...env, PORT: "0" }, time, network),

    /** Moves the server's clock on, and runs the jobs that are then due. */
    async advance(ms) {
      time.skew += ms;
      await bus.app.jobs.drain();
    },
    /** Resolves once this many waits are open, so that a test need not sleep. */
    waiting: (count = 1) => until(() => bus.app.services.feed.openSubscriptions >= count),

    /**
     * Opens a wait for what comes next, does `act`, and gives the wait's result. The client hangs up before the wait
     * would time out, so only a wake can end it well.
     */
    async wokenBy(client, act, input = { peek: true }) {
      const { db, feed } = bus.app.services;
      const open = feed.openSubscriptions;
      const signal = AbortSignal.timeout(20_000);
      const waiting = client.call("wait_for_messages", { since: await headSeq(db), ...input }, { signal });
      return (await Promise.all([waiting, bus.waiting(open + 1).then(act)]))[0];
    },

    /** Calls an operation as the command line does. */
    admin: async (name, input = {}) => (await bus.app.commandLine())(name, input),
    register: async (name, options) => bus.withToken((await bus.admin("register_agent", { name, ...options })).token),
    withToken: (token) => clientFor(bus, { token }),
    /** A person's browser, without the cost of a password. */
    async signIn(name) {
      await signInsReady(bus.app.services);
      const session = await bus.app.services.write(SERVER, (change) => startSession(change, name));
      return clientFor(bus, { cookie: `${sessionCookieName(bus.app.services.settings)}=${session}` });
    },
    /** Adds a person, who is in no room and no administrator unless asked, and gives their browser. */
    async addPerson(name, { isAdmin = false } = {}) {
      await bus.app.services.write(SERVER, (change) => enrol(change, { name, type: "person", isAdmin }));
      return bus.signIn(name);
    },
    /** The built command, in a process of its own, on this server's data. */
    cli: (args, options = {}) => runCli(args, { ...options, env: { ...env, ...options.env } }),
  };
  onTestFinished(() => bus.stop());
  await bus.start();
  return bus;
}
