// The log is tallied by day, in batches and after the fact, so that a send pays nothing for the trend.
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { areaOf, readersOf, topicsOf } from "#bus/activity";
import { DAY, isoTime, SERVER } from "#kernel";
import { type BusEvent, type Change, eventsAfter, on, prunes, pruning, type Session, serverState } from "#runtime";
import type { Db } from "#storage";
import { workspaceTimeZone } from "#workspace/preferences";
import { calendarOf, MAX_DAYS, type Span } from "./days.ts";

/** Also the most that a read counts straight from the log. */
export const BATCH_EVENTS = 1000;
/** What a read tallies before it answers with what there is. */
const BATCHES_PER_READ = 20;

interface Tally {
  day: string;
  area: string;
  actor: string;
  /** Topics, separated by spaces. */
  readers: string;
  total: number;
}

declare module "#storage" {
  interface Tables {
    /** `id` is a hash of what the row counts, since an audience can be too long for an index. */
    activity_tallies: Tally & { id: string };
  }
}

const progress = serverState<{ through: number; timeZone: string }>("activity tallied");

function talliesOf(events: BusEvent[], timeZone: string): Map<string, Tally> {
  const dateOf = calendarOf(timeZone);
  const tallies = new Map<string, Tally>();
  for (const event of events) {
    const readers = readersOf(event).toSorted().join(" ");
    if (readers === "") continue;
    const counted = { day: dateOf(event.createdAt), area: areaOf(event), actor: event.actor, readers };
    const key = Object.values(counted).join("\n");
    tallies.set(key, { ...counted, total: (tallies.get(key)?.total ?? 0) + 1 });
  }
  return tallies;
}

/** Days end at other moments in another zone, so what the log still holds is tallied afresh. */
async function startOver(db: Db, zones: string[]): Promise<void> {
  const [oldest] = await eventsAfter(db, 0, 1);
  const [from] = oldest ? zones.map((zone) => calendarOf(zone)(oldest.createdAt)).sort() : [];
  if (from) await db.deleteFrom("activity_tallies").where("day", ">=", from).execute();
}

/** Says whether there may be more. */
async function tallyBatch({ db }: Change): Promise<boolean> {
  const timeZone = await workspaceTimeZone(db);
  const before = (await progress.get(db)) ?? { through: 0, timeZone };
  if (before.timeZone !== timeZone) await startOver(db, [before.timeZone, timeZone]);
  const start = before.timeZone === timeZone ? before.through : 0;

  const events = await eventsAfter(db, start, BATCH_EVENTS);
  const rows = [...talliesOf(events, timeZone)].map(([key, tally]) => ({
    id: createHash("sha256").update(key).digest("base64url"),
    ...tally,
  }));
  if (rows.length > 0) {
    await db
      .insertInto("activity_tallies")
      .values(rows)
      .onConflict((row) => row.column("id").doUpdateSet({ total: sql`activity_tallies.total + excluded.total` }))
      .execute();
  }
  await progress.set(db, { through: events.at(-1)?.seq ?? start, timeZone });
  return events.length === BATCH_EVENTS;
}

export const activityTallying = [
  on(pruning, async (change, batch) => {
    if (await tallyBatch(change)) batch.more = true;
  }),
  // A day's margin serves every zone.
  prunes("activity_tallies", ["id"], (row, { now }) =>
    row("day", "<", isoTime(now - (MAX_DAYS + 1) * DAY).slice(0, 10)),
  ),
];

/** The stored tallies, and the log's end that they do not cover yet. Undefined if they moved on meanwhile. */
async function snapshot(db: Db, { first, timeZone }: Span) {
  const before = await progress.get(db);
  const stored = await db.selectFrom("activity_tallies").selectAll().where("day", ">=", first.date).execute();
  if (!isDeepStrictEqual(before, await progress.get(db))) return undefined;
  const tail = await eventsAfter(db, before?.through ?? 0, BATCH_EVENTS);
  return {
    tallies: [...stored, ...talliesOf(tail, timeZone).values()],
    incomplete: tail.length === BATCH_EVENTS || (before !== undefined && before.timeZone !== timeZone),
  };
}

async function catchUp({ services }: Session): Promise<void> {
  for (let batches = 0; batches < BATCHES_PER_READ; batches++) {
    if (!(await services.write(SERVER, tallyBatch))) return;
  }
}

/** What the caller's Activity holds for these days. While it is `incomplete`, each call counts further. */
export async function activityTallies(session: Session, span: Span) {
  let read = await snapshot(session.db, span);
  if (read?.incomplete) {
    await catchUp(session);
    read = undefined;
  }
  while (!read) read = await snapshot(session.db, span);

  const topics = new Set(await topicsOf(session));
  const isShown = ({ day, readers }: Tally) =>
    day >= span.first.date && day <= span.today && readers.split(" ").some((topic) => topics.has(topic));
  return { tallies: read.tallies.filter(isShown), incomplete: read.incomplete };
}
