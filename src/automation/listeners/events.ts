import { z } from "zod";
import { common, ownerActor } from "#automation/automations";
import { Event, type ItemTitles, topicsOf } from "#bus/activity";
import { isoTime, Limit, PageBudget } from "#kernel";
import { type BusEvent, eventsBefore, operation, type View } from "#runtime";
import { entityOf, isHeardBy, LISTENER_FIELDS, type Listening } from "./matching.ts";

/** One call reads no more of the log than this, however little of it matches. */
const SCAN = { rows: 500, times: 20 };

/** The latest events that the caller's listener would have heard. `cursor` is where the search ended, if more is left. */
export async function latestHeard(view: View, listening: Listening, limit: number, before = Number.MAX_SAFE_INTEGER) {
  const actor = await ownerActor(view.db, view.actor.name);
  const topics = new Set(actor && (await topicsOf({ ...view, actor })));
  const isWanted = (event: BusEvent) =>
    event.audience.some((topic) => topics.has(topic)) && isHeardBy(listening, event);
  const events: BusEvent[] = [];
  let cursor: number | undefined = before;
  for (let scans = 0; cursor !== undefined && scans < SCAN.times && events.length < limit; scans++) {
    const scanned: BusEvent[] = await eventsBefore(view.db, cursor, SCAN.rows);
    events.push(...scanned.filter(isWanted));
    cursor = scanned.length === SCAN.rows ? scanned.at(-1)?.seq : undefined;
  }
  return { events, cursor };
}

const Heard = Event.extend({
  entity_type: z.string(),
  entity_id: z.string(),
  depth: z.int(),
  trusted: z.boolean().describe("False if it began outside the workspace"),
  title: z.string().optional(),
  untrusted: z.boolean().optional(),
});

export const listEvents = (titlesOf: ItemTitles) =>
  operation({
    ...common,
    name: "list_events",
    summary:
      "List recent events that a listener of yours could hear, newest first. While more is true, pass the cursor as before.",
    http: "GET /event-log",
    effect: "read",
    input: z.object({
      event_type: LISTENER_FIELDS.event_type.default("*").describe("As for create_listener. Default *"),
      match: LISTENER_FIELDS.match.describe("As for create_listener"),
      before: z.int().min(0).optional(),
      limit: Limit,
    }),
    output: z.object({ events: z.array(Heard), cursor: z.int(), more: z.boolean() }),
    async run(view, { before, limit, ...listening }) {
      const found = await latestHeard(view, listening, limit, before);
      const events = found.events.slice(0, limit + 1);
      const titles = await titlesOf(
        view,
        events.map((event) => entityOf(event).entity_id),
      );
      const { rows, more } = new PageBudget(view.actor, limit).take(
        events.map((event) => {
          const { seq, type, subject, actor, data = {}, depth, untrusted, createdAt } = event;
          const entity = entityOf(event);
          const facts = { seq, type, subject, actor, data, depth, trusted: !untrusted, created_at: isoTime(createdAt) };
          return { ...facts, ...entity, ...titles.get(entity.entity_id) };
        }),
      );
      return {
        events: rows,
        cursor: (more ? rows.at(-1)?.seq : found.cursor) ?? 0,
        more: more || found.cursor !== undefined,
      };
    },
  });
