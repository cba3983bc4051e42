import fc from "fast-check";
import { expect, vi } from "vitest";
import { clientFor, SEED, spawnServer, sqlOn, startBus } from "#test";

const ADMIN_SECRET = "a-secret-for-the-metrics";
const AGENTS = ["steady", "hasty", "poster", "asker", "reader", "silent"];

/** Seeded moments, in milliseconds. */
export const moments = (count, max) =>
  fc.sample(fc.noBias(fc.integer({ min: 0, max })), { seed: SEED, numRuns: count });

/** As `until`, with time for a job's lease to run out. */
export const eventually = (probe) => vi.waitUntil(probe, { timeout: 100_000, interval: 25 });

/** A database with the workload's agents, and servers on it that are real processes. */
export async function prepareSite(location = {}) {
  const settings = {
    ADMIN_SECRET,
    ROOM_AGENT_CAP: 1_000_000,
    REPLY_TIMEOUT_HOURS: 0.0001,
    WAIT_MAX_SECONDS: 1,
    ...location,
  };
  const bus = await startBus({ agents: AGENTS, engine: "sqlite", settings });
  await bus.stop();
  const env = { ...bus.env, PORT: "0" };
  const servers = [];

  const site = {
    env,
    /** Those that are running. */
    servers,
    async start(options = {}) {
      const server = await spawnServer({ ...options, env: { ...env, ...options.env } });
      servers.push(server);
      return server;
    },
    async kill(server) {
      expect(server.child.exitCode, `the server stopped by itself: ${server.stderr.slice(-2000)}`).toBeNull();
      servers.splice(servers.indexOf(server), 1);
      server.child.kill("SIGKILL");
      await server.exited;
    },
    /** A member's client for one server or, without one, for each of the running ones in turn. */
    client(name, server) {
      let turn = 0;
      const balancer = {
        app: bus.app,
        get url() {
          return servers[turn++ % servers.length]?.url;
        },
      };
      return clientFor(server ? { app: bus.app, url: server.url } : balancer, bus[name]);
    },
    sql: (...statements) => sqlOn(env, ...statements),
  };
  return site;
}

async function healthOf({ url }) {
  const response = await fetch(`${url}/health`);
  return { status: response.status, ...(await response.json()) };
}

/** What a server owes its callers while it cannot write. */
export async function expectOutage(site, server) {
  const message = { to: "silent", kind: "note", text: "x".repeat(16_000) };
  const client = site.client("hasty", server);
  await eventually(async () => (await client.outcome("send_message", message)) === "unavailable");
  await eventually(async () => (await client.send("POST", "/api/send", message)).status === 503);
  expect(await healthOf(server)).toEqual({ status: 503, ok: false, service: "agent-bus", database: "down" });
  const metrics = await clientFor(server, { token: ADMIN_SECRET }).send("GET", "/metrics");
  expect(await metrics.text()).toContain("agent_bus_storage_up 0");
}

export const expectRecovery = (server) => eventually(async () => (await healthOf(server)).status === 200);
