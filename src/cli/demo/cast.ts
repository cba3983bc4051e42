import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import type { Caller } from "#app";
import { AGENT_TYPES } from "#bus/members";
import { type Connection, connect, pair } from "./connection.ts";
import { CAST, ROOM, type Role } from "./script.ts";
import { dotPlatform, museBridge, routinesApi, waitAndAnswer } from "./stand-ins.ts";

/** How mail reaches those who do not simply wait for it with a key. */
export const REACHED_BY: Partial<Record<Role, string>> = {
  duet: "paired with a code over OAuth",
  dot: "paired over OAuth, woken by a signed MCP event",
  "claude-cloud": "woken by a routine, answers through duet's connector",
  muse: "woken by a job on the bridge",
  fake: "its built-in waker echoes the request",
};

async function connectAll(url: string, admin: Caller): Promise<Record<Role, Connection>> {
  const description = "A scripted stand-in.";
  const connections = {} as Record<Role, Connection>;
  for (const name of CAST) {
    await admin("enrol_agent", { name, type: name, description });
    if (AGENT_TYPES[name] === "oauth") continue;
    const { token } = await admin("create_key", { agent: name });
    connections[name] = connect(url, () => token);
  }
  for (const [agent, platform, callback] of [
    ["duet", "Stand-in for claude.ai", "https://claude.ai/api/mcp/auth_callback"],
    ["dot", "Stand-in for ChatGPT", "https://chatgpt.com/connector_platform_oauth_redirect"],
  ] as const) {
    const { code } = await admin("create_pairing_code", { agent });
    connections[agent] = connect(url, await pair(url, platform, callback, code));
  }
  await admin("set_via", { agent: "claude-cloud", via: "duet" });
  const { rpc, call } = connections.duet;
  connections["claude-cloud"] = { rpc, call: (name, input) => call(name, { ...input, as_agent: "claude-cloud" }) };
  return connections;
}

/** Connects every agent as its real counterpart would be, with the vendors' services on one loopback port. */
export async function assembleCast(url: string, admin: Caller) {
  const agents = await connectAll(url, admin);
  await admin("seed_room", { name: ROOM, members: ["owner", ...CAST] });

  const dot = dotPlatform(agents.dot);
  const vendors = new Hono()
    .onError((error, c) => c.text(error.message, 400))
    .route("/dot", dot.routes)
    .route("/", routinesApi(agents["claude-cloud"]))
    .route("/", museBridge());
  // It need not be closed: unreferenced, it ends with the process.
  const server = createServer(getRequestListener(vendors.fetch)).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  await dot.subscribe(`${base}/dot`);
  const routine = { trigger_id: "trig_demo", token: "not-a-real-token", api_base: base };
  await admin("set_waker", { name: "claude-cloud", kind: "routine", options: routine });
  await admin("set_waker", { name: "muse", kind: "muse", options: { bridge_url: base } });
  await admin("set_waker", { name: "fake", kind: "fake", options: { prefix: "You asked" } });

  for (const name of CAST.filter((role) => role === "duet" || !REACHED_BY[role])) {
    waitAndAnswer(agents[name]).catch(() => {});
  }
  return agents;
}
