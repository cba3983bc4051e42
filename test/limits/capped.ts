import { once } from "node:events";
import { connect } from "node:net";
import { expect, onTestFinished } from "vitest";
import { clientFor, spawnServer, startBus } from "#test";

const ADMIN_SECRET = "a-secret-for-the-metrics";
/** The young generation is held to Node 20's size. Later versions let much more garbage gather there. */
const HEAP_CAPS = "--max-old-space-size=192 --max-semi-space-size=16";
/** Processor time, which unlike the time on a clock does not depend on what else the machine is doing. */
const CPU_SECONDS = 60;

/** A server in a process of its own, which dies if it needs more memory or time than the caps allow. */
export async function startCapped(settings = {}) {
  const bus = await startBus({ settings: { ADMIN_SECRET, ...settings } });
  await bus.stop();
  const server = await spawnServer({
    env: { ...bus.env, PORT: "0", NODE_OPTIONS: HEAP_CAPS },
    through: ["sh", "-c", `ulimit -t ${CPU_SECONDS} && exec "$@"`, "sh"],
  });
  const target = { app: bus.app, url: server.url };
  const [codex, claude] = [clientFor(target, bus.codex), clientFor(target, bus.claude)];

  async function metric(name) {
    const page = await (await clientFor(target, { token: ADMIN_SECRET }).send("GET", "/metrics")).text();
    return Number(new RegExp(`^${name} (.*)$`, "m").exec(page)[1]);
  }

  return {
    ...server,
    env: bus.env,
    logged: () => server.stderr,
    codex,
    claude,
    openWaits: () => metric("agent_bus_open_waits"),
    memoryMb: async () => (await metric("process_resident_memory_bytes")) / 2 ** 20,
    cpuSeconds: () => metric("process_cpu_seconds_total"),
    expectAlive: async () => expect(await claude.outcome("whoami")).toBe("ok"),

    /** Sends text as it is, with codex's key. */
    async post(path, body, headers = {}) {
      const all = { "content-type": "application/json", authorization: `Bearer ${codex.token}`, ...headers };
      const response = await fetch(server.url + path, { method: "POST", headers: all, body });
      return { status: response.status, text: await response.text() };
    },
    /** The start of a request with codex's key, for a test that speaks HTTP itself. */
    head: (line, ...headers) =>
      [`${line} HTTP/1.1`, "host: localhost", `authorization: Bearer ${codex.token}`, ...headers, "", ""].join("\r\n"),
    /** A connection that reads nothing until it is asked to. */
    async connection() {
      const socket = connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => {});
      onTestFinished(() => void socket.destroy());
      await once(socket, "connect");
      return socket;
    },
  };
}
