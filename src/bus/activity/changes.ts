import { z } from "zod";
import { type Actor, isoTime, Limit, Reset, Since } from "#kernel";
import { type BusEvent, eventsAfter, eventsBefore, oldestEventSeq, operation, resolveSince, type View } from "#runtime";
import { headSeq } from "#storage";
import { topicsOf } from "./topics.ts";

/** One call reads no more of the log than this, however little of it the caller may hear. */
const SCANNED_PER_CALL = 500;

const Event = z.object({
  seq: z.int(),
  type: z.string(),
  subject: z.string(),
  actor: z.string(),
  data: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
  created_at: z.string(),
});
const EventPage = z.object({ events: z.array(Event), cursor: z.int(), more: z.boolean(), reset: Reset });

async function pageOf(view: View, scanned: BusEvent[], limit: number, start: number, isWanted = (_: BusEvent) => true) {
  const topics = new Set(await topicsOf(view));
  const heard = scanned.filter((event) => isWanted(event) && event.audience.some((topic) => topics.has(topic)));
  const shown = heard.slice(0, limit);
  const isCut = heard.length > limit;
  return {
    events: shown.map((event) => ({ ...event, data: event.data ?? {}, created_at: isoTime(event.createdAt) })),
    cursor: (isCut ? shown : scanned).at(-1)?.seq ?? start,
    more: isCut || scanned.length === SCANNED_PER_CALL,
  };
}

export const listChanges = operation({
  name: "list_changes",
  summary:
    "List what changed after a cursor, oldest first, as ids to fetch. Without since, returns the present cursor.",
  http: "GET /changes",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ since: Since, limit: Limit }),
  output: EventPage,
  run: (view, { since, limit }) => changesSince(view, since, limit),
});

export async function changesSince(view: View, cursor: Since, limit: number): Promise<z.input<typeof EventPage>> {
  const { since, reset } = await resolveSince(view.db, cursor);
  const head = await headSeq(view.db);
  const isPruned = since !== undefined && since + 1 < ((await oldestEventSeq(view.db)) ?? head + 1);
  if (since === undefined || isPruned) return { events: [], cursor: head, more: false, reset: isPruned || reset };
  return pageOf(view, await eventsAfter(view.db, since, SCANNED_PER_CALL), limit, since);
}

/** These keep a reader's own pages in step, and are news to nobody. */
const BOOKKEEPING = new Set([
  "room.read",
  "thread.seen",
  "message.replied",
  "wake.queued",
  "wake.retrying",
  "wake.skipped",
]);

/** A member hears of every shared item, to keep pages current. Their activity is what they did, and what is theirs. */
const concerns = ({ name, isAdmin }: Actor, { actor, data }: BusEvent) =>
  isAdmin || data?.item_type === undefined || actor === name || data.owner === name;

export const listActivity = operation({
  name: "list_activity",
  summary: "List what happened, newest first. While more is true, pass the cursor as before.",
  http: "GET /activity",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ before: z.int().min(0).optional(), limit: Limit }),
  output: EventPage,
  async run(view, { before = Number.MAX_SAFE_INTEGER, limit }) {
    const scanned = await eventsBefore(view.db, before, SCANNED_PER_CALL);
    return pageOf(view, scanned, limit, 0, (event) => !BOOKKEEPING.has(event.type) && concerns(view.actor, event));
  },
});
