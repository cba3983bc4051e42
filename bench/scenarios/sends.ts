import {
  agentNames,
  alternate,
  load,
  median,
  newData,
  PEER,
  ring,
  type Scenario,
  SENDERS,
  startFloor,
  startPeer,
} from "../support/index.ts";

export default (async (report) => {
  const data = newData();
  const keys = await data.register(agentNames(SENDERS));
  const { url } = await data.serve();
  const loadOf = (senders: (() => Promise<unknown>)[]) => () => load(senders, 3);
  const rounds = await alternate(7, {
    floor: loadOf(await startFloor(SENDERS)),
    mcp: loadOf(ring([url], keys)),
    rest: loadOf(ring([url], keys, "rest")),
    peer: loadOf(await startPeer(SENDERS)),
  });

  type Side = keyof typeof rounds;
  const labels = { floor: "The floor", peer: PEER, mcp: "agent-bus over MCP", rest: "agent-bus over REST" };
  for (const [side, label] of Object.entries(labels) as [Side, string][]) {
    report(`${label}, sends`, median(rounds[side].map((round) => round.perSecond)), { unit: "/s" });
    report(`${label}, p99`, median(rounds[side].map((round) => round.p99)), { unit: "ms" });
  }
  const ratio = (side: Side, other: Side) =>
    median(rounds[side].map((round, index) => round.perSecond / (rounds[other][index]?.perSecond ?? Number.NaN)));
  report("REST as a share of the floor", ratio("rest", "floor"), { atLeast: 0.25 });
  report("MCP as a share of the floor", ratio("mcp", "floor"), { atLeast: 0.35 });
  report("MCP as a multiple of the peer", ratio("mcp", "peer"), { atLeast: 6 });
}) satisfies Scenario;
