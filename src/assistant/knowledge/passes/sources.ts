import { sql } from "kysely";
import { sha256 } from "#kernel";
import type { Db } from "#storage";
import { file } from "#workspace/files";
import { findItem, type Item, type Kind } from "#workspace/items";
import { isForEveryone, mayAllRead } from "../evidence.ts";
import type { Policy } from "../policies/policy.ts";
import { FAILED_STATES } from "../tables.ts";

/** Of one model call, which a small context window must hold. */
const PART_CHARS = 24_000;
const MAX_PARTS = 10;

export interface Source {
  item: Item;
  digest: string;
  parts: string[];
  isCut: boolean;
}

/**
 * What is filed in a collection, may be read by all of its readers, and was changed since a pass read it. Oldest first,
 * but those that have failed come last, or they could keep every pass from reaching the others.
 */
export function changedSources(db: Db, home: Item, kinds: readonly Kind[], { source_kinds }: Policy) {
  const names = kinds.map(({ name }) => name).filter((name) => source_kinds?.includes(name) ?? true);
  return db
    .selectFrom("collection_items as filed")
    .innerJoin("items", "items.id", "filed.item_id")
    .leftJoin("knowledge_readings as reading", (join) =>
      join.onRef("reading.collection_id", "=", "filed.collection_id").onRef("reading.source_id", "=", "filed.item_id"),
    )
    .select("items.id")
    .where("filed.collection_id", "=", home.id)
    .where((row) => {
      const isOpen = row("visibility", "in", ["workspace", "public"]);
      const isWanted = row.and([
        row("kind", "in", ["", ...names]),
        row("archived_at", "is", null),
        isForEveryone(home) ? isOpen : isOpen.or("owner", "=", home.owner),
        row("reading.version", "is distinct from", row.ref("items.version")),
      ]);
      // Wrapped, so that SQLite starts from the collection and not from an index of all items.
      return sql<boolean>`(${isWanted}) is true`;
    })
    .orderBy((row) =>
      row
        .selectFrom("knowledge_pass_sources")
        .select(({ fn }) => fn.countAll().as("failures"))
        .whereRef("source_id", "=", "items.id")
        .where("state", "in", FAILED_STATES),
    )
    .orderBy("items.seq");
}

/** Cut at the end of a line, where there is one in the second half of a part. */
function partsOf(text: string) {
  const parts = [];
  let rest = text.trim();
  while (rest && parts.length < MAX_PARTS) {
    const lineEnd = rest.length > PART_CHARS ? rest.lastIndexOf("\n", PART_CHARS) : -1;
    const end = lineEnd > PART_CHARS / 2 ? lineEnd : PART_CHARS;
    parts.push(rest.slice(0, end).toWellFormed());
    rest = rest.slice(end).trimStart();
  }
  return { parts, isCut: rest !== "" };
}

/** Undefined unless all of the collection's readers may read it. */
export async function loadSource(db: Db, home: Item, kinds: readonly Kind[], id: string): Promise<Source | undefined> {
  const kind = kinds.find(({ idPrefix }) => id.startsWith(`${idPrefix}_`));
  const item = kind && (await findItem(db, kind, id));
  if (!kind || !item || !mayAllRead(home, item)) return undefined;
  // Of a picture, a model would be told only the size.
  const text = kind === file && item.body === "" ? "" : (await kind.render(item, db)) || item.title;
  return { item, digest: sha256(`${item.title}\n${text}`), ...partsOf(text) };
}

/** Only something besides its text has changed, such as who may see it. */
export const isAsRead = async (db: Db, collection_id: string, { item, digest }: Source) =>
  (await db
    .selectFrom("knowledge_readings")
    .select("digest")
    .where((row) => row.and({ collection_id, source_id: item.id, digest }))
    .executeTakeFirst()) !== undefined;

export async function markRead(db: Db, collection_id: string, { item, digest }: Source): Promise<void> {
  const read = { version: item.version, digest };
  await db
    .insertInto("knowledge_readings")
    .values({ collection_id, source_id: item.id, ...read })
    .onConflict((conflict) => conflict.columns(["collection_id", "source_id"]).doUpdateSet(read))
    .execute();
}
