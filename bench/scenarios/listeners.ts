import { SERVER } from "#kernel";
import { EVERYONE } from "#runtime";
import { agentNames, alternate, load, median, newData, ring, type Scenario, SENDERS, timed } from "../support/index.ts";

const LISTENERS = 1000;
const logs = { name: "watcher", action_type: "log" } as const;

/** A server whose agents send to each other, with listeners that wait for something else. */
async function sendsBeside(listening?: (index: number) => { event_type: string; match?: Record<string, string> }) {
  const data = newData();
  const keys = await data.register(agentNames(SENDERS));
  await data.prepare(async (app) => {
    const call = await app.commandLine();
    const listeners = listening ? Array.from({ length: LISTENERS }, (_, index) => listening(index)) : [];
    await Promise.all(listeners.map((listener) => call("create_listener", { ...logs, ...listener })));
  });
  const { url } = await data.serve();
  const senders = ring([url], keys);
  return () => load(senders, 1);
}

/** The time from a burst's commit until a listener has logged every event of it. */
async function burst(count: number) {
  return newData().prepare(async (app) => {
    const { db, write } = app.services;
    await (await app.commandLine())("create_listener", { ...logs, event_type: "board.updated" });
    await write(SERVER, async ({ emit }) => {
      for (let index = 0; index < count; index++)
        emit("board.updated", { subject: `key${index}`, audience: [EVERYONE] });
    });
    const ms = await timed(() => app.jobs.drain());
    const fired = (await db.selectFrom("firings").select("seq").execute()).length;
    if (fired !== count) throw new Error(`${count} events fired ${fired} times.`);
    return ms;
  });
}

export default (async (report) => {
  const sends = await alternate(7, {
    none: await sendsBeside(),
    byType: await sendsBeside((index) => ({ event_type: index % 2 ? "todo.created" : "file.*" })),
    byFilter: await sendsBeside((index) => ({ event_type: "message.*", match: { to: `nobody${index}` } })),
  });
  const rate = (side: keyof typeof sends) => sends[side].map(({ perSecond }) => perSecond);
  const share = (side: keyof typeof sends) =>
    median(rate(side).map((each, round) => each / (rate("none")[round] ?? Number.NaN)));
  report("Sends with no listener", median(rate("none")), { unit: "/s" });
  report("With 1,000 listeners for other types, as a share of that", share("byType"), { atLeast: 0.9 });
  report("With 1,000 whose filters do not match, as a share of that", share("byFilter"), { atLeast: 0.9 });

  const bursts = await alternate(3, { small: () => burst(1000), large: () => burst(10_000) });
  report("A burst of 1,000 events is dispatched in", median(bursts.small), { unit: "ms" });
  report("A burst of 10,000, in", median(bursts.large), { unit: "ms" });
  report("10,000 as a multiple of 1,000", median(bursts.large) / median(bursts.small), { atMost: 12 });
}) satisfies Scenario;
