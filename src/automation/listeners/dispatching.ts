// Listeners follow the event log from a cursor, behind the writers. So a write does nothing for their sake, and it
// does not matter which process made it.
import { armed, fire, type Occasion, ownerActor } from "#automation/automations";
import { topicsOf } from "#bus/activity";
import { MAX_CAUSAL_DEPTH, SERVER } from "#kernel";
import { type BusEvent, type Change, eventsAfter, job, type Services, serverState } from "#runtime";
import { headSeq } from "#storage";
import type { Kind } from "#workspace/items";
import { indexOf, LISTENER, patternsFor } from "./matching.ts";
import { occasionOf } from "./occasions.ts";

const DISPATCH = { kind: "listeners.dispatch" };
const EVENTS_PER_ROUND = 2000;
/** Every other writer waits while these are logged. */
const FIRINGS_PER_COMMIT = 100;
/** After a round that fired nothing, so that a busy bus is read in a few large rounds. */
const REST_MS = 400;

/** The last event that was dispatched. Null while no listener is on. */
const cursor = serverState<number | null>("listeners' cursor");

const follow = (change: Change, afterSeq: number, at = change.now) =>
  change.schedule(DISPATCH, null, { at, afterSeq, key: "next" });

/** For a change that switches a listener on. */
export async function startFollowing(change: Change): Promise<void> {
  const position = (await cursor.get(change.db)) ?? (await headSeq(change.db));
  await cursor.set(change.db, position);
  follow(change, position);
}

export const dispatchEvents = (kinds: readonly Kind[]) =>
  job<null>({
    ...DISPATCH,
    maxAttempts: Number.POSITIVE_INFINITY,
    async run({ services, signal }) {
      const { db, write } = services;
      const position = (await cursor.get(db)) ?? null;
      if (position === null) return;
      const head = await headSeq(db);
      const events = await eventsAfter(db, position, EVENTS_PER_ROUND);
      const fired = await dispatch(services, kinds, events, signal);

      await write(SERVER, async (change) => {
        const isWanted = await armed(change.db, LISTENER).select("id").limit(1).executeTakeFirst();
        if (!isWanted) return cursor.set(change.db, null);
        // Events can be missing, after a long outage, so an empty page moves the cursor too.
        const reached = Math.max((await cursor.get(change.db)) ?? 0, events.at(-1)?.seq ?? head);
        await cursor.set(change.db, reached);
        follow(change, reached, change.now + (fired > 0 || events.length === EVENTS_PER_ROUND ? 0 : REST_MS));
      });
    },
  });

/** A firing's key is its event, so a round that is repeated fires nothing twice. Returns how many there were. */
async function dispatch(services: Services, kinds: readonly Kind[], events: BusEvent[], signal: AbortSignal) {
  const patterns = [...new Set(events.map(({ type }) => type))].flatMap(patternsFor);
  if (patterns.length === 0) return 0;
  const concerned = armed(services.db, LISTENER).where("trigger_key", "in", [...new Set(patterns)]);
  const listenersFor = indexOf(await concerned.select(["id", "owner", "armed_seq", "trigger_config"]).execute());
  const hearingOf = hearings(services);

  let count = 0;
  const pending: [id: string, Occasion][] = [];
  const commit = (batch = pending.splice(0)) =>
    services.write(SERVER, async (change) => {
      for (const [id, occasion] of batch) await fire(change, id, occasion);
    });

  // A chain's end is logged one deeper than its limit, and that line sets off nothing.
  for (const event of events.filter(({ depth }) => depth <= MAX_CAUSAL_DEPTH)) {
    for (const { id, owner } of listenersFor(event)) {
      const hearing = await hearingOf(owner);
      if (!hearing || !event.audience.some((topic) => hearing.topics.has(topic))) continue;
      signal.throwIfAborted();
      count += 1;
      if (pending.push([id, await occasionOf(hearing.view, kinds, event)]) === FIRINGS_PER_COMMIT) await commit();
    }
  }
  if (pending.length > 0) await commit();
  return count;
}

/** What each owner may hear, asked once in a round. */
function hearings(services: Services) {
  async function load(name: string) {
    const actor = await ownerActor(services.db, name);
    const view = actor?.toolsets.includes("automation") ? services.view(actor) : undefined;
    return view && { view, topics: new Set(await topicsOf(view)) };
  }
  const known = new Map<string, ReturnType<typeof load>>();
  return (name: string) => known.get(name) ?? (known.set(name, load(name)).get(name) as ReturnType<typeof load>);
}
