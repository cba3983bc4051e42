import type { Db, Flag } from "#storage";
import type { Indexed, Kind, Visibility } from "./kind.ts";

export interface ItemRow extends Indexed {
  id: string;
  kind: string;
  title: string;
  /** For matching without regard to case, which the engines would each do differently. */
  folded_title: string;
  owner: string;
  visibility: Visibility;
  /** Its kind and who may list it, as one value for an index. See access.ts. */
  shelf: string;
  version: number;
  /** Of its last change. */
  seq: number;
  /** The length of its rendering. */
  chars: number;
  /** Some of its text came from someone other than its owner, or from outside. */
  has_others_text: Flag;
  updated_by: string;
  created_at: number;
  updated_at: number;
  /** Set while it is in the trash. */
  archived_at: number | null;
  /** JSON. */
  data: string;
  body: string;
}

declare module "#storage" {
  interface Tables {
    items: ItemRow;
    collection_items: { collection_id: string; item_id: string; seq: number; added_by: string; added_at: number };
  }
}

export type Item<Data = unknown> = Omit<ItemRow, "data"> & { data: Data };
/** An item as a list has it. */
export type Listed<Data = unknown> = Omit<Item<Data>, "body">;

export const LISTED_COLUMNS = [
  "id",
  "kind",
  "title",
  "folded_title",
  "owner",
  "visibility",
  "shelf",
  "version",
  "seq",
  "facet",
  "position",
  "due_date",
  "key",
  "chars",
  "has_others_text",
  "updated_by",
  "created_at",
  "updated_at",
  "archived_at",
  "data",
] as const;

/** Normalizing can lengthen a title many times over, and PostgreSQL refuses an index entry of more than 2,700 bytes. */
const MAX_FOLDED_CHARS = 600;

export const fold = (title: string) =>
  title.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").slice(0, MAX_FOLDED_CHARS).toWellFormed();

export const withData = <Data, Row extends { data: string }>(
  kind: Kind<Data>,
  row: Row,
): Omit<Row, "data"> & { data: Data } => ({
  ...row,
  data: kind.data.parse(JSON.parse(row.data)),
});

/** Whoever is asking, and in the trash too. For jobs and reactions; an operation loads items through access.ts. */
export async function findItem<Data>(db: Db, kind: Kind<Data>, id: string): Promise<Item<Data> | undefined> {
  const row = await db.selectFrom("items").selectAll().where("id", "=", id).executeTakeFirst();
  return row?.kind === kind.name ? withData(kind, row) : undefined;
}
