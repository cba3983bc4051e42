import {
  agentNames,
  alternate,
  connect,
  median,
  newData,
  PEER,
  percentile,
  type Scenario,
  settle,
  startFloor,
  startPeer,
  timed,
  wakeTimer,
} from "../support/index.ts";

const PER_ROUND = 300;

export default (async (report) => {
  const data = newData();
  const [senderKey, waiterKey] = await data.register(agentNames(2));
  const { url } = await data.serve();

  const roundOf = (measure: () => Promise<number>) => async () => {
    const times = [];
    while (times.length < PER_ROUND) times.push(await measure());
    return times;
  };
  // Every side starts from an idle server, as a wake does.
  const afterRest =
    ([send]: (() => Promise<unknown>)[]) =>
    () =>
      settle().then(() => timed(send as () => Promise<unknown>));
  const rounds = await alternate(7, {
    floor: roundOf(afterRest(await startFloor(1))),
    bus: roundOf(await wakeTimer(connect(url, senderKey), connect(url, waiterKey))),
    peer: roundOf(afterRest(await startPeer(1))),
  });

  const [floor, bus, peer] = [rounds.floor.flat(), rounds.bus.flat(), rounds.peer.flat()];
  const sides = { "The floor's round trip": floor, [`${PEER}, send to delivery`]: peer, "Send to woken waiter": bus };
  for (const [label, times] of Object.entries(sides)) {
    report(`${label}, median`, median(times), { unit: "ms" });
    report(`${label}, p99`, percentile(times, 0.99), { unit: "ms" });
  }
  report("As a multiple of the floor", median(bus) / median(floor), { atMost: 2 });
  report("As a share of the peer", median(bus) / median(peer), { atMost: 0.5 });
}) satisfies Scenario;
