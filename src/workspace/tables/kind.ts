import { sql } from "kysely";
import { z } from "zod";
import { plural } from "#kernel";
import { type Db, userTables } from "#storage";
import { COLUMN_TYPES } from "#workspace/cells";
import { defineKind, type Item } from "#workspace/items";

/** How much of a table is its rendering, for `search` and for collections. Every write renders it again. */
const RENDERED = { rows: 200, cells: 2000, cellChars: 300 };

const Column = z.object({
  /** Its name in SQL, which never changes and is never used again. */
  key: z.string(),
  name: z.string(),
  type: z.enum(COLUMN_TYPES),
});
export type Column = z.output<typeof Column>;

const TableData = z.object({
  description: z.string(),
  /** The name of its SQL table. */
  store: z.string(),
  columns: z.array(Column),
  /** Kept here, so that a page of a large table costs no count. */
  row_count: z.int(),
  last_row_id: z.int(),
  last_column: z.int(),
  /** Where the sequence stood when it was made. Without it, its SQL table has no column for stamps. */
  created_seq: z.int().optional(),
});
export type TableData = z.output<typeof TableData>;
export type Table = Item<TableData>;

async function firstRows(db: Db, { store, columns }: TableData): Promise<string[]> {
  const starts = columns.map(({ key, type }) =>
    sql<string | number | null>`${
      ["text", "longtext", "json"].includes(type)
        ? sql`substr(${sql.ref(key)}, 1, ${sql.lit(RENDERED.cellChars)})`
        : sql.ref(key)
    }`.as(key),
  );
  const limit = Math.min(RENDERED.rows, Math.ceil(RENDERED.cells / columns.length));
  const rows = await userTables(db).selectFrom(store).select(starts).orderBy("id").limit(limit).execute();
  return rows.map((row) =>
    columns
      .map(({ key, type }) => (type === "boolean" && row[key] !== null ? row[key] === 1 : (row[key] ?? "")))
      .join(" | ")
      .replace(/\s+/g, " "),
  );
}

/** Its rows are in a SQL table of their own. Every change to them is also a change to the item. */
export const table = defineKind({
  name: "table",
  noun: "table",
  idPrefix: "tbl",
  data: TableData,
  indexed: ({ store }) => ({ facet: store }),
  async render({ data }, db) {
    const header = data.columns.map(({ name, type }) => `${name} (${type})`).join(" | ");
    const rows = await firstRows(db, data);
    const rest = data.row_count - rows.length;
    const more = rest > 0 && `[${plural(rest, "more row")}. query_table reads them.]`;
    return [data.description, header, ...rows, more].filter(Boolean).join("\n");
  },
});
