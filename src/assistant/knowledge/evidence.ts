// The one rule of what a page may show: only what rests on sources that all of its readers may read.
import type { View } from "#runtime";
import type { Db } from "#storage";
import { type Item, isFileable, isShared, type Kind, toolsetOf, visibleItems } from "#workspace/items";
import { knowledgePage } from "./kind.ts";

/** A page or a collection, as the members who may read it. */
export type Readers = Pick<Item, "owner" | "visibility">;

/** A kind that needs another toolset is not readable by everyone who reads a page. */
export const sourceKindsAmong = (kinds: readonly Kind[]) =>
  kinds.filter((kind) => isFileable(kind) && kind !== knowledgePage && toolsetOf(kind) === "workspace");

/** Whether or not it is in the trash, from where it may come back. */
export const isForEveryone = (readers: Readers) => isShared({ ...readers, archived_at: null });

export const mayAllRead = (readers: Readers, source: Pick<Item, "owner" | "visibility" | "archived_at">) =>
  isShared(source) || (source.archived_at === null && !isForEveryone(readers) && source.owner === readers.owner);

/** Asks whether all of these readers may read all of some sources, which must be among `ids`. */
export async function readability(db: Db, readers: Readers, ids: readonly string[]) {
  const query = db.selectFrom("items").select(["id", "owner", "visibility", "archived_at"]);
  const sources = ids.length > 0 ? await query.where("id", "in", [...new Set(ids)]).execute() : [];
  const readable = new Set(sources.filter((source) => mayAllRead(readers, source)).map(({ id }) => id));
  return (some: readonly string[]) => some.every((id) => readable.has(id));
}

export const areReadable = async (db: Db, readers: Readers, ids: readonly string[]) =>
  (await readability(db, readers, ids))(ids);

/** Those of these items that the caller may see, as they are called now. No title is ever copied. */
export async function namesOf(view: View, kinds: readonly Kind[], ids: readonly string[]) {
  const query = visibleItems(view, kinds, { isNarrowed: true }).select(["id", "kind", "title"]);
  const rows = ids.length > 0 ? await query.where("id", "in", [...new Set(ids)]).execute() : [];
  return new Map(rows.map((row) => [row.id, row]));
}

/** The next pass reads these again, as if they were new. */
export const forgetReading = (db: Db, collection_id: string, source_id: string) =>
  db
    .deleteFrom("knowledge_readings")
    .where((row) => row.and({ collection_id, source_id }))
    .execute();
