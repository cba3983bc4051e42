import { conflict, notFound, preview } from "#kernel";
import type { View } from "#runtime";
import type { Db } from "#storage";
import { findVisible, fold, matchingItems, withData } from "#workspace/items";
import { areReadable } from "../evidence.ts";
import { type Heading, type KnowledgePage, knowledgePage } from "../kind.ts";
import { keyOf } from "../words.ts";

/** The pages that a collection maintains: those made for it that are still filed in it. Whoever is asking. */
export const maintainedBy = (db: Db, collectionId: string) =>
  db
    .selectFrom("knowledge_pages as page")
    .innerJoin("items", "items.id", "page.id")
    .innerJoin("collection_items as filed", (join) =>
      join.onRef("filed.item_id", "=", "page.id").onRef("filed.collection_id", "=", "page.collection_id"),
    )
    .where("page.collection_id", "=", collectionId)
    .where("items.archived_at", "is", null);

/** The page that already has this key or title, and may show what rests on these sources. */
export async function pageOnTopic(db: Db, collectionId: string, { key, title }: Heading, sources: readonly string[]) {
  const rows = await maintainedBy(db, collectionId)
    .selectAll("items")
    .where((row) => row("page.key", "=", key).or("items.folded_title", "=", fold(title)))
    .orderBy((row) => row("page.key", "=", key), "desc")
    .orderBy("page.id")
    .execute();
  for (const row of rows) if (await areReadable(db, row, sources)) return withData(knowledgePage, row);
  return undefined;
}

/** By id, key or title. Keys are a collection's own, so one that two collections use needs the collection too. */
export async function findPage(view: View, ref: string, collection?: string): Promise<KnowledgePage | undefined> {
  if (ref.startsWith(`${knowledgePage.idPrefix}_`)) return findVisible(view, knowledgePage, ref);
  const { query } = await matchingItems(view, [knowledgePage], { collection }, { isNarrowed: true });
  const keyed = view.db.selectFrom("knowledge_pages").select("id").where("key", "=", keyOf(ref));
  const firstTwo = query.selectAll().orderBy("id").limit(2);
  const byKey = await firstTwo.where("id", "in", keyed).execute();
  const [first, second] = byKey.length > 0 ? byKey : await firstTwo.where("folded_title", "=", fold(ref)).execute();
  if (first && second)
    throw conflict(`That names both ${first.id} and ${second.id}. Give the collection too, or the id.`);
  return first && withData(knowledgePage, first);
}

export const noSuchPage = (ref: string) =>
  notFound(`You can see no knowledge page ${preview(ref, 60)}. Take its key or id from list_knowledge_pages.`);
