import type { App } from "#app";
import { postToRoom, sendDirect } from "#bus/conversations";
import { actorFor, requireMember } from "#bus/members";
import {
  agentNames,
  alternate,
  connect,
  median,
  newData,
  type Scenario,
  SENDERS,
  timed,
  timings,
} from "../support/index.ts";

const VOCABULARY = 20_000;
const RARE_WORD = "walrus";
const RARE_MESSAGES = 10;
const PER_CHANGE = 1000;
const SENDS_EACH = 200;

/** About 200 characters. A few words are very common and most are rare, as in prose. */
function prose(): string {
  const word = () => `w${Math.floor(VOCABULARY ** Math.random()).toString(26)}ord`;
  return Array.from({ length: 28 }, word).join(" ");
}

/** Room posts, and requests and notes between two agents. Nobody has read any, which is the most for a briefing. */
async function fill({ services }: App, count: number) {
  const [reader, other] = [await requireMember(services.db, "agent0"), await requireMember(services.db, "agent1")];
  for (let round = 0; round < count / PER_CHANGE; round++) {
    const [from, to] = round % 2 === 0 ? [other, reader] : [reader, other];
    await services.write(actorFor(from, "key"), async (change) => {
      for (let n = round * PER_CHANGE; n < (round + 1) * PER_CHANGE; n++) {
        const text = n % (count / RARE_MESSAGES) === 0 ? `${prose()} ${RARE_WORD}` : prose();
        if (n % 3 === 0) await postToRoom(change, "general", { text, countsTowardsPause: false });
        else await sendDirect(change, { to, text, kind: n % 3 === 1 ? "request" : "note" });
      }
    });
  }
}

async function busWith(messages: number) {
  const data = newData();
  const keys = await data.register(agentNames(SENDERS));
  await data.prepare((app) => fill(app, messages));
  const server = await data.serve();
  const reader = connect(server.url, keys[0]);
  while ((await reader.tool("search", { query: RARE_WORD })).incomplete);
  const { hits } = await reader.tool("search", { query: RARE_WORD });
  if (hits.length !== RARE_MESSAGES) throw new Error(`The rare word was found ${hits.length} times.`);
  await server.untilIdle();
  return { reader, senders: keys.map((key) => connect(server.url, key)) };
}

export default (async (report) => {
  const [small, large] = [await busWith(10_000), await busWith(100_000)];

  for (const [label, tool, input] of [
    ["A briefing", "get_briefing", {}],
    ["A search for a rare word", "search", { query: RARE_WORD }],
  ] as const) {
    const costOn = (bus: typeof small) => () => timings(50, () => bus.reader.tool(tool, input));
    const rounds = await alternate(7, { small: costOn(small), large: costOn(large) });
    const [before, after] = [median(rounds.small.flat()), median(rounds.large.flat())];
    report(`${label} at 100,000 messages, median`, after, { unit: "ms" });
    report(`${label}, as a multiple of its cost at 10,000`, after / before, { atMost: 2 });
  }
  const common = await timings(10, () => large.reader.tool("search", { query: "w1ord" }));
  report("A search for a word that most of them hold, median", median(common), { unit: "ms" });

  // Nothing is indexed during a burst, so the search after it does all that a load without end would have to share.
  const burst = (sender: typeof large.reader) =>
    timings(SENDS_EACH, () => sender.tool("send_message", { to: "agent0", text: prose() }));
  const { sending, indexing } = await alternate(5, {
    sending: () => timed(() => Promise.all(large.senders.map(burst))),
    indexing: () => timed(() => large.reader.tool("search", { query: RARE_WORD })),
  });
  report("Indexing one message", (median(indexing) * 1000) / (SENDERS * SENDS_EACH), { unit: "µs" });
  report("Indexing, as a share of the time of sends at full load", (100 * median(indexing)) / median(sending), {
    unit: "%",
    atMost: 15,
  });
}) satisfies Scenario;
