import type { App } from "#app";
import { closeMessage, postToRoom, sendDirect } from "#bus/conversations";
import { actorFor, requireMember } from "#bus/members";
import { startSession } from "#bus/sign-in";
import { SERVER } from "#kernel";
import {
  agentNames,
  alternate,
  connect,
  median,
  newData,
  percentile,
  type Scenario,
  SENDERS,
  TEXT,
  timings,
} from "../support/index.ts";

const PER_CHANGE = 1000;

/** A quarter are room posts, a quarter requests that nobody has read, and half are handled requests and notes. */
async function fill({ services }: App, count: number) {
  const members = await Promise.all(agentNames(SENDERS).map((name) => requireMember(services.db, name)));
  const member = (index: number) => members[index % SENDERS] as (typeof members)[number];
  for (let round = 0; round < count / PER_CHANGE; round++) {
    await services.write(actorFor(member(round), "key"), async (change) => {
      for (let index = 0; index < PER_CHANGE / 4; index++) {
        const to = member(index);
        await postToRoom(change, "general", { text: TEXT, countsTowardsPause: false });
        await sendDirect(change, { to, kind: "request", text: TEXT });
        await closeMessage(change, await sendDirect(change, { to, kind: "request", text: TEXT }), "acked");
        await closeMessage(change, await sendDirect(change, { to, kind: "note", text: TEXT }), "acked");
      }
    });
  }
  return services.write(SERVER, (change) => startSession(change, "owner"));
}

async function busWith(messages: number) {
  const data = newData();
  const [quietKey, key] = await data.register(["quiet", ...agentNames(SENDERS)]);
  const session = await data.prepare((app) => fill(app, messages));
  const server = await data.serve();
  const agent = connect(server.url, key);
  const quiet = connect(server.url, quietKey);
  await agent.tool("send_message", { to: "quiet", text: TEXT });
  const owner = connect(server.url, { cookie: `agent_bus_session${new URL(server.url).port}=${session}` });
  for (let count = 0; count < 20; count++) await agent.tool("send_message", { to: "owner", text: TEXT });
  await server.untilIdle();
  return {
    Send: () => agent.tool("send_message", { to: "agent1", text: TEXT }),
    Inbox: () => agent.tool("read_inbox", { peek: true }),
    "Room page": () => agent.tool("read_room", { room: "general" }),
    "A quiet member's threads": () => quiet.get("/api/threads"),
    "A quiet member's status": () => quiet.tool("status", {}),
    "Needs you": () => owner.get("/chat/api/needs-you"),
  };
}

export default (async (report) => {
  const [small, large] = [await busWith(10_000), await busWith(1_000_000)];
  for (const call of Object.keys(small) as (keyof typeof small)[]) {
    const rounds = await alternate(7, {
      small: () => timings(200, small[call]),
      large: () => timings(200, large[call]),
    });
    const [before, after] = [rounds.small.flat(), rounds.large.flat()];
    report(`${call} at 1,000,000 messages, median`, median(after), { unit: "ms" });
    report(`${call} at 1,000,000 messages, p99`, percentile(after, 0.99), { unit: "ms" });
    report(`${call}, as a multiple of its cost at 10,000`, median(after) / median(before), { atMost: 1.5 });
  }
}) satisfies Scenario;
