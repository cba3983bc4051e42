import { z } from "zod";
import { type Actor, Limit, Name } from "#kernel";
import { type BusEvent, eventsBefore, operation, type View } from "#runtime";
import { Event, EventPage, pageOf, SCANNED_PER_PAGE } from "./paging.ts";
import { topicsOf } from "./topics.ts";

/** The titles of those of these items that the caller may see now. */
export type ItemTitles = (view: View, ids: string[]) => Promise<Map<string, { title: string; untrusted: boolean }>>;

/** How often a call reads on while it has found nothing, so that a busy bus does not bury a quiet member's doings. */
const MAX_SCANS = 10;

/** These keep a reader's own pages in step, and are news to nobody. */
const BOOKKEEPING = new Set([
  "room.read",
  "thread.seen",
  "message.replied",
  "wake.queued",
  "wake.retrying",
  "wake.skipped",
  "artifact_state.saved",
]);

const Area = z.enum(["bus", "items", "tools"]);

function areaOf({ type, data }: Pick<BusEvent, "type" | "data">): z.output<typeof Area> {
  if (data?.item_type !== undefined) return "items";
  return type.startsWith("tool.") ? "tools" : "bus";
}

/** A member hears of every shared item, to keep pages current. Their activity is what they did, and what is theirs. */
const concerns = ({ name, isAdmin }: Actor, event: BusEvent) =>
  isAdmin || areaOf(event) !== "items" || event.actor === name || event.data?.owner === name;

const Titled = Event.extend({
  title: z.string().optional().describe("Of the item, as it is now, while the caller may see it"),
  untrusted: z.boolean().optional(),
});

export const listActivity = (titlesOf: ItemTitles) =>
  operation({
    name: "list_activity",
    summary: "List what happened, newest first. While more is true, pass the cursor as before.",
    http: "GET /activity",
    who: "member",
    effect: "read",
    unlisted: true,
    input: z.object({
      area: Area.optional().describe("Only item changes, only tool runs, or with bus the rest"),
      actor: Name.optional().describe("Only what this member did"),
      before: z.int().min(0).optional(),
      limit: Limit,
    }),
    output: EventPage.extend({ events: z.array(Titled) }),
    async run(view, { area, actor, before = Number.MAX_SAFE_INTEGER, limit }) {
      const topics = await topicsOf(view);
      const isWanted = (event: BusEvent) =>
        !BOOKKEEPING.has(event.type) &&
        concerns(view.actor, event) &&
        (!area || areaOf(event) === area) &&
        (!actor || event.actor === actor);
      const scan = async (from: number) =>
        pageOf(await eventsBefore(view.db, from, SCANNED_PER_PAGE), { topics, limit, start: 0, isWanted });

      let page = await scan(before);
      for (let scans = 1; scans < MAX_SCANS && page.more && page.events.length === 0; scans++) {
        page = await scan(page.cursor);
      }
      const itemIds = page.events.filter((event) => areaOf(event) === "items").map(({ subject }) => subject);
      const titles = await titlesOf(view, itemIds);
      return { ...page, events: page.events.map((event) => ({ ...event, ...titles.get(event.subject) })) };
    },
  });
