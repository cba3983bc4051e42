import type { Occasion } from "#automation/automations";
import { findMessage } from "#bus/conversations";
import { findTask } from "#bus/tasks";
import { isoTime, truncate } from "#kernel";
import type { BusEvent, View } from "#runtime";
import { type Kind, visibleItems, withData } from "#workspace/items";
import { entityOf } from "./matching.ts";

const MAX_TEXT_CHARS = 8000;

/** An event holds ids and no text. This is what it is about, as it is now. Whoever hears of a message or a task may read it. */
async function wordsOf(
  view: View,
  kinds: readonly Kind[],
  event: BusEvent,
): Promise<{ title?: string; text?: string | null }> {
  const { db } = view;
  const { entity_type, entity_id: id } = entityOf(event);
  if (id.startsWith("msg_")) return { text: (await findMessage(db, id))?.text ?? null };
  if (id.startsWith("tsk_")) return (await findTask(db, id)) ?? {};
  const kind = event.data?.item_type === undefined ? undefined : kinds.find(({ name }) => name === entity_type);
  const row =
    kind &&
    (await visibleItems(view, [kind], { isNarrowed: true }).selectAll().where("id", "=", id).executeTakeFirst());
  return row ? { title: row.title, text: await kind.render(withData(kind, row), db) } : {};
}

/** `view` is the listener's owner's. */
export async function occasionOf(view: View, kinds: readonly Kind[], event: BusEvent): Promise<Occasion> {
  const { seq, type, subject, actor, data = {}, depth, untrusted, createdAt } = event;
  const entity = entityOf(event);
  const { title, text } = await wordsOf(view, kinds, event);
  const words = { title, text: text ? truncate(text, MAX_TEXT_CHARS) : undefined };
  return {
    about: title ? `${type}: ${title}` : `${type} by ${actor}`,
    payload: { seq, type, subject, actor, ...entity, data, ...words, created_at: isoTime(createdAt) },
    item: data.item_type === undefined ? undefined : entity.entity_id,
    cause: { depth, untrusted },
    key: String(seq),
  };
}
