import { z } from "zod";
import { isoTime } from "#kernel";
import type { Session, View } from "#runtime";
import {
  ItemShape,
  LISTED_COLUMNS,
  type Listed,
  Listing,
  matchingItems,
  Page,
  pageOfItems,
  presentItems,
} from "#workspace/items";
import { InboundData, inboundMessage, SOURCES } from "./kind.ts";
import { isUnreadBy, readAmong } from "./read-marks.ts";

export const InboundMessage = ItemShape.extend({
  ...InboundData.omit({ metadata: true }).shape,
  received_at: z.string(),
  read: z.boolean(),
});

export async function presentMessages(view: View, items: Listed<InboundData>[]) {
  const read = await readAmong(
    view,
    items.map(({ id }) => id),
  );
  const shown = await presentItems(view, items);
  return shown.map((each) => ({ ...each, received_at: isoTime(each.received_at), read: read.has(each.id) }));
}

export const MessageFilter = z.object({
  source: z.enum(SOURCES).optional(),
  unread_only: z.boolean().default(false).describe("Only those that you have not marked read"),
  ...Listing,
});
export const MessagePage = z.object({ messages: z.array(InboundMessage), ...Page });

/** Latest received first. */
export async function matchingMessages(view: View, filter: Partial<z.output<typeof MessageFilter>>) {
  let { query } = await matchingItems(view, [inboundMessage], filter);
  if (filter.source) query = query.where("facet", "=", filter.source);
  if (filter.unread_only) query = query.where(isUnreadBy(view));
  // Always true. It leads SQLite to the index that is already in this order.
  query = query.where("position", ">", Number.MIN_SAFE_INTEGER);
  return { ordered: query.select(LISTED_COLUMNS).orderBy("position", "desc").orderBy("id", "desc") };
}

export async function pageOfMessages(session: Session, filter: z.output<typeof MessageFilter>) {
  const { ordered } = await matchingMessages(session, filter);
  const { rows, ...page } = await pageOfItems(session, inboundMessage, ordered, filter, presentMessages);
  return { messages: rows, ...page };
}
