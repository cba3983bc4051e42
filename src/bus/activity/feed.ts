import { z } from "zod";
import { Limit, Name } from "#kernel";
import { ADMINS, type BusEvent, eventsBefore, isToolsetTopic, memberTopic, operation, type View } from "#runtime";
import { Event, EventPage, pageOf, SCANNED_PER_PAGE } from "./paging.ts";
import { topicsOf } from "./topics.ts";

/** The titles of those of these items that the caller may see now. */
export type ItemTitles = (view: View, ids: string[]) => Promise<Map<string, { title: string; untrusted: boolean }>>;

/** How often a call reads on while it has found nothing, so that a busy bus does not bury a quiet member's doings. */
const MAX_SCANS = 10;

/** These keep a reader's own pages in step, and are news to nobody. */
export const BOOKKEEPING = new Set([
  "room.read",
  "chat.read",
  "room.listing_changed",
  "thread.seen",
  "message.replied",
  "wake.queued",
  "wake.retrying",
  "wake.skipped",
  "artifact_state.saved",
  "knowledge.progressed",
  "inbound_message.created",
  "inbound_marks.changed",
  "firing.started",
  "firing.waiting",
]);

/** These are for listeners. Each comes with another event, which tells of the same change. */
const ECHOES = new Set(["todo.completed"]);

export const Area = z.enum(["bus", "items", "tools"]);

export function areaOf({ type, data }: Pick<BusEvent, "type" | "data">): z.output<typeof Area> {
  if (data?.item_type !== undefined) return "items";
  return type.startsWith("tool.") ? "tools" : "bus";
}

/** The topics in whose activity an event stands. */
export function readersOf(event: BusEvent): readonly string[] {
  const { type, audience, actor, data } = event;
  if (BOOKKEEPING.has(type) || ECHOES.has(type)) return [];
  if (areaOf(event) !== "items") return audience;
  // A member hears of every shared item, to keep pages current. Their activity is what they did, and what is theirs.
  const concerned = [ADMINS, ...[actor, data?.owner].filter((name) => typeof name === "string").map(memberTopic)];
  return [...new Set(concerned)].filter((topic) => audience.includes(topic) || audience.some(isToolsetTopic));
}

export const TitledEvent = Event.extend({
  title: z.string().optional().describe("Of the item, as it is now, while the caller may see it"),
  untrusted: z.boolean().optional(),
});

const Wanted = z.object({
  area: Area.optional().describe("Only item changes, only tool runs, or with bus the rest"),
  actor: Name.optional().describe("Only what this member did"),
  before: z.int().min(0).optional(),
  limit: Limit,
});

export async function latestActivity(view: View, titlesOf: ItemTitles, wanted: z.output<typeof Wanted>) {
  const { area, actor, before = Number.MAX_SAFE_INTEGER, limit } = wanted;
  const topics = await topicsOf(view);
  const isWanted = (event: BusEvent) =>
    readersOf(event).some((topic) => topics.includes(topic)) &&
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
}

export const listActivity = (titlesOf: ItemTitles) =>
  operation({
    name: "list_activity",
    aliases: ["get_activity"],
    summary: "List what happened, newest first. While more is true, pass the cursor as before.",
    http: "GET /activity",
    who: "member",
    effect: "read",
    listedWith: "workspace",
    input: Wanted,
    output: EventPage.extend({ events: z.array(TitledEvent) }),
    run: (view, wanted) => latestActivity(view, titlesOf, wanted),
  });
