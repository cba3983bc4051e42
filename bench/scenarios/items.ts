import type { App } from "#app";
import { actorFor, requireMember } from "#bus/members";
import { startSession } from "#bus/sign-in";
import { SERVER } from "#kernel";
import { createItem, fileItem } from "#workspace/items";
import { term } from "../../src/workspace/terms/kind.ts";
import { alternate, connect, median, newData, type Scenario, TEXT, timings } from "../support/index.ts";

const PER_CHANGE = 1000;
/** At either size: the items that are shared, that hold the rare word, and that are in the collection. */
const FEW = 100;

/** The author owns them all. The few are the oldest, and spread over the alphabet, so that no scan meets them early. */
async function fill(app: App, count: number) {
  const call = await app.commandLine();
  const register = async (name: string) =>
    (await call("register_agent", { name, toolsets: ["bus", "workspace"] })).token;
  const keys = { author: await register("author"), guest: await register("guest") };
  const author = actorFor(await requireMember(app.services.db, "author"), "key");
  for (let first = 0; first < count; first += PER_CHANGE) {
    await app.services.write(author, async (change) => {
      for (let index = first; index < first + PER_CHANGE; index++) {
        const isOfFew = index < FEW;
        const notes = `${isOfFew ? "walrus" : ""} ${index % 10 === 0 || isOfFew ? "seal" : ""}`;
        const item = await createItem(change, term, {
          title: `${((index * 7919) % 1009).toString(36)} ${index}`,
          data: { definition: TEXT, notes, source: "" },
          visibility: isOfFew ? "workspace" : "private",
        });
        if (isOfFew) await fileItem(change, term, item, { collection: "Few" });
      }
    });
  }
  return { ...keys, session: await app.services.write(SERVER, (change) => startSession(change, "owner")) };
}

async function workspaceWith(items: number) {
  const data = newData();
  const { author, guest, session } = await data.prepare((app) => fill(app, items));
  const { url, untilIdle } = await data.serve();
  const cookie = `agent_bus_session${new URL(url).port}=${session}`;
  const readers = [
    ["its owner", connect(url, author), "/api"],
    ["a member who sees few", connect(url, guest), "/api"],
    ["an administrator", connect(url, { cookie }), "/chat/api"],
  ] as const;
  while ((await readers[0][1].get("/api/search?query=walrus")).incomplete);
  await untilIdle();

  const paths = {
    "Latest items": "/items",
    "Terms by name": "/terms",
    "One collection": "/terms?collection=Few",
    "Search, rare word": "/search?query=walrus",
    "Search, word in a tenth": "/search?query=seal",
  };
  return readers.flatMap(([who, client, prefix]) =>
    Object.entries(paths).map(([what, path]) => ({
      label: `${what}, for ${who}`,
      call: () => client.get(prefix + path),
    })),
  );
}

export default (async (report) => {
  const [small, large] = [await workspaceWith(10_000), await workspaceWith(100_000)];
  for (const [index, { label, call }] of large.entries()) {
    const rounds = await alternate(5, {
      small: () => timings(15, () => small[index]?.call()),
      large: () => timings(15, call),
    });
    const [before, after] = [median(rounds.small.flat()), median(rounds.large.flat())];
    report(`${label}, at 100,000 items`, after, { unit: "ms" });
    report("  as a multiple of its cost at 10,000", after / before, { atMost: 2 });
  }
}) satisfies Scenario;
