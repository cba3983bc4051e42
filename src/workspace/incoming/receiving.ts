import { preview, sha256, truncate, wellFormed } from "#kernel";
import type { Change, View } from "#runtime";
import { audienceOf, createItem, fileItem, findItem, type Item, MAX_TITLE_CHARS } from "#workspace/items";
import { type Attachment, type InboundData, inboundMessage, type Source } from "./kind.ts";

declare module "#storage" {
  interface Tables {
    inbound_keys: { hash: string; item_id: string };
  }
}

export const MAX_TEXT_CHARS = 100_000;
export const MAX_LINE_CHARS = 500;
const PREVIEW_CHARS = 300;

interface Arrival {
  source: Source;
  text: string;
  from?: string | undefined;
  to?: string | undefined;
  subject?: string | undefined;
  /** An http or https link to the original. */
  url?: string | undefined;
  /** The source's own id for it. Its owner gets one message for each. */
  external_id?: string | undefined;
  received_at?: number | undefined;
  attachments?: Attachment[];
  metadata?: Record<string, unknown> | undefined;
  visibility?: "private" | "workspace" | undefined;
  collection?: string | undefined;
  collections?: string[] | undefined;
}

type Origin = Pick<Arrival, "source" | "external_id">;

const keyOf = ({ actor }: View, { source, external_id }: Origin) => sha256(`${actor.name} ${source} ${external_id}`);
const line = (text = "", length = MAX_LINE_CHARS) => preview(wellFormed(text), length);

/** The caller's earlier copy, also in the trash, so that a sender's retry does not undo a deletion. */
export async function earlierCopy(view: View, origin: Origin): Promise<Item<InboundData> | undefined> {
  if (origin.external_id === undefined) return undefined;
  const keys = view.db.selectFrom("inbound_keys").select("item_id");
  const known = await keys.where("hash", "=", keyOf(view, origin)).executeTakeFirst();
  return known && findItem(view.db, inboundMessage, known.item_id);
}

/** Whatever is done through the result, and whatever that causes, counts as coming from outside. */
const fromOutside = ({ actor, actingAs }: Change) => actingAs({ ...actor, cause: { ...actor.cause, untrusted: true } });

/**
 * Stores a message for the change's actor, who must be a member. What is too long is cut, since a sender outside
 * cannot be asked to shorten it. Only a `manual` message without a sender is the member's own words.
 */
export async function receiveMessage(given: Change, arrival: Arrival) {
  const earlier = await earlierCopy(given, arrival);
  if (earlier) return { item: earlier, duplicate: true };

  const { source, url, external_id, metadata, attachments = [], received_at = given.now, visibility } = arrival;
  const change = source === "manual" && !arrival.from ? given : fromOutside(given);
  const body = truncate(wellFormed(arrival.text), MAX_TEXT_CHARS);
  const lines = { from: line(arrival.from), to: line(arrival.to), subject: line(arrival.subject) };
  const start = line(body, PREVIEW_CHARS);
  const item = await createItem(change, inboundMessage, {
    title: line(lines.subject, MAX_TITLE_CHARS) || line(start, 80) || "(no text)",
    data: { source, ...lines, preview: start, url, external_id, received_at, attachments, metadata },
    body,
    visibility,
  });
  if (external_id !== undefined) {
    const key = { hash: keyOf(change, arrival), item_id: item.id };
    await change.db.insertInto("inbound_keys").values(key).execute();
  }
  await fileItem(change, inboundMessage, item, arrival);
  change.emit("message.received", {
    subject: item.id,
    audience: audienceOf(inboundMessage, item),
    data: { item_type: inboundMessage.name, owner: item.owner, source },
  });
  return { item, duplicate: false };
}
