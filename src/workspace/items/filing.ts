import { z } from "zod";
import { invalid, isId } from "#kernel";
import { type Change, hook, type View } from "#runtime";
import { audienceOf, checkMay, isShared, mayEdit, visibleItems } from "./access.ts";
import { createItem } from "./changes.ts";
import { defineKind, type Kind, visibilitiesOf } from "./kind.ts";
import { findVisible, requireItem } from "./references.ts";
import type { Listed } from "./store.ts";

/** A collection is an item too. Being in one grants no access. */
export const collection = defineKind({
  name: "collection",
  noun: "collection",
  idPrefix: "col",
  data: z.object({ description: z.string() }),
  render: ({ data }) => data.description,
});

/** Collections do not nest, and what is personal stays out of them. */
export const isFileable = (kind: Kind) => kind.name !== collection.name && !visibilitiesOf(kind).includes("personal");

/** By id or name. A new name makes a private collection. */
export async function collectionFor(change: Change, ref: string) {
  if (isId(ref)) return requireItem(change, collection, ref);
  // An administrator sees others' private collections too, and does not mean one of those by its name.
  const asMember = { ...change, actor: { ...change.actor, isAdmin: false } };
  return (
    (await findVisible(asMember, collection, ref)) ??
    createItem(change, collection, { title: ref, data: { description: "" } })
  );
}

/** Each once, in the order given. All must exist. */
export async function collectionIds(view: View, refs: readonly string[] = []): Promise<string[]> {
  const ids = new Set<string>();
  for (const ref of refs) ids.add((await requireItem(view, collection, ref)).id);
  return [...ids];
}

/** Only adds. The caller must have loaded the item through its own view. */
export async function fileItem(
  change: Change,
  kind: Kind,
  item: Listed,
  filing: { collection?: string | undefined; collections?: string[] | undefined },
): Promise<void> {
  for (const ref of [filing.collection ?? [], filing.collections ?? []].flat()) {
    if (!isFileable(kind)) throw invalid(`This ${kind.noun} cannot be put in a collection.`);
    const target = await collectionFor(change, ref);
    checkMay(mayEdit, change, collection, target);
    const place = { collection_id: target.id, item_id: item.id };
    const filed = change.db.selectFrom("collection_items").where((row) => row.and(place));
    if (await filed.select("seq").executeTakeFirst()) continue;

    const seq = announceFiling(change, "item_added", target, kind, item);
    await change.db
      .insertInto("collection_items")
      .values({ ...place, seq, added_by: change.actor.name, added_at: change.now })
      .execute();
  }
}

/** In the commit that takes an item out of a collection. A reaction may refuse that. */
export const itemUnfiled = hook<{ item: Listed; from: Listed }>("item unfiled");

export async function unfileItem(change: Change, kind: Kind, item: Listed, target: Listed): Promise<void> {
  checkMay(mayEdit, change, collection, target);
  const place = { collection_id: target.id, item_id: item.id };
  const { numDeletedRows } = await change.db
    .deleteFrom("collection_items")
    .where((row) => row.and(place))
    .executeTakeFirstOrThrow();
  if (numDeletedRows < 1) return;
  announceFiling(change, "item_removed", target, kind, item);
  await change.trigger(itemUnfiled, { item, from: target });
}

/** It names both, so only those who may see both hear it. */
function announceFiling({ emit }: Change, verb: string, target: Listed, kind: Kind, item: Listed) {
  const [seeTarget, seeItem] = [audienceOf(collection, target), audienceOf(kind, item)];
  const audience = isShared(target) ? seeItem : seeTarget.filter((topic) => isShared(item) || seeItem.includes(topic));
  const data = { collection_id: target.id, item_type: kind.name, item_id: item.id };
  return emit(`collection.${verb}`, { subject: target.id, audience, data });
}

/** The collections that each item is in, as far as the caller may see them. */
export async function collectionsHolding(view: View, items: readonly Pick<Listed, "id">[]) {
  const ids = items.map(({ id }) => id);
  const holders = visibleItems(view, [collection], { isNarrowed: true })
    .innerJoin("collection_items", "collection_id", "items.id")
    .select(["item_id", "title", "owner", "has_others_text"])
    .where("item_id", "in", ids)
    .orderBy("folded_title");
  const rows = ids.length > 0 ? await holders.execute() : [];
  return (id: string) => rows.filter(({ item_id }) => item_id === id);
}
