import { indexSoon, type SearchSource, subjectsOf } from "#bus/search";
import type { Change, View } from "#runtime";
import { file } from "#workspace/files";
import { audienceOf, visibleItems } from "#workspace/items";

export interface PassageRow {
  /** Its file's id and its number there, so a file's passages sort in order. */
  id: string;
  item_id: string;
  /** From 1, in a PDF. */
  page: number | null;
  text: string;
}

declare module "#storage" {
  interface Tables {
    passages: PassageRow;
  }
}

const CHANGED = "passages.changed";

export const passageId = (itemId: string, part: number) => `${itemId}:${String(part).padStart(6, "0")}`;
export const partOf = (id: string) => Number(id.slice(id.indexOf(":") + 1));

/** No member has this topic. A search within some files asks for theirs. */
export const fileTopic = (id: string) => `file:${id}`;

/** Passages are as visible as their file. */
export const visiblePassages = (view: View) =>
  visibleItems(view, [file], { isNarrowed: true }).innerJoin("passages", "passages.item_id", "items.id");

/** Tells the index, and nobody else. The last passage's id names them all, even once they are gone. */
export async function reindex(change: Change, itemId: string): Promise<void> {
  const passages = change.db.selectFrom("passages").select("id").where("item_id", "=", itemId);
  const last = await passages.orderBy("id", "desc").limit(1).executeTakeFirst();
  if (!last) return;
  change.emit(CHANGED, { subject: last.id, audience: [] });
  indexSoon(change);
}

const idsUpTo = (last: string) =>
  Array.from({ length: partOf(last) }, (_, at) => passageId(last.slice(0, last.indexOf(":")), at + 1));

export const passageSource: SearchSource = {
  kind: "passage",
  unlisted: true,
  changedBy: (events) => subjectsOf(CHANGED)(events).flatMap(idsUpTo),
  async refsAfter(db, after, limit) {
    const rows = await db
      .selectFrom("passages")
      .select("id")
      .where("id", ">", after)
      .orderBy("id")
      .limit(limit)
      .execute();
    return rows.map(({ id }) => id);
  },
  async load(db, refs) {
    const rows = await db
      .selectFrom("passages")
      .innerJoin("items", "items.id", "item_id")
      .select(["passages.id", "item_id", "text", "title", "owner", "visibility", "archived_at", "updated_at"])
      .where("passages.id", "in", refs)
      .where("archived_at", "is", null)
      .orderBy("passages.id")
      .execute();
    return rows.map((row) => ({
      ref: row.id,
      title: row.title,
      body: row.text,
      audience: [...audienceOf(file, row), fileTopic(row.item_id)],
      updatedAt: row.updated_at,
    }));
  },
};
