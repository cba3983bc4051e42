import { conflict, invalid, newId, unknownName } from "#kernel";
import type { Change } from "#runtime";
import { createUserTable, type StoredColumn } from "#storage";
import { type ColumnType, foldName, MAX_COLUMNS, ROW_ID } from "#workspace/cells";
import type { Column, TableData } from "./kind.ts";
import type { NewColumn } from "./schema.ts";
import { STAMP } from "./stamps.ts";

/** PostgreSQL counts dropped columns too, towards a limit of 1,600. */
const MAX_COLUMNS_EVER = 1500;

const SQL_TYPES: Partial<Record<ColumnType, StoredColumn["type"]>> = {
  number: "double precision",
  integer: "bigint",
  boolean: "bigint",
};

export const inSql = ({ key, type }: Column): StoredColumn => ({ key, type: SQL_TYPES[type] ?? "text" });

/** Filters and sorts take it like any column. */
export const ID_COLUMN: Column = { key: "id", name: ROW_ID, type: "integer" };

const findColumn = (columns: readonly Column[], name: string) =>
  columns.find((column) => column.name === name) ?? columns.find((column) => foldName(column.name) === foldName(name));

export function requireColumn(columns: readonly Column[], name: string): Column {
  const column = findColumn(columns, name);
  if (column) return column;
  // The table was found, so this is a fault in the arguments.
  const names = columns.map((each) => each.name);
  throw invalid(unknownName("column", name, names).message);
}

export function checkNameIsFree(columns: readonly Column[], name: string): void {
  if (findColumn(columns, name))
    throw conflict(`Two columns cannot both be named ${JSON.stringify(name)}. Choose another name.`);
}

export function withColumn(data: TableData, { name, type }: NewColumn): TableData {
  checkNameIsFree(data.columns, name);
  if (data.columns.length >= MAX_COLUMNS)
    throw invalid(`A table may have at most ${MAX_COLUMNS} columns. Drop one first.`);
  if (data.last_column >= MAX_COLUMNS_EVER) {
    throw invalid(
      `This table has had ${MAX_COLUMNS_EVER} columns, and can get no more. Export it and import it again.`,
    );
  }
  const last_column = data.last_column + 1;
  return { ...data, last_column, columns: [...data.columns, { key: `c${last_column}`, name, type }] };
}

/** An empty SQL table, which no item names yet. */
export async function createStore({ db }: Change, columns: readonly NewColumn[]): Promise<TableData> {
  const empty = {
    description: "",
    store: newId("user_table"),
    columns: [],
    row_count: 0,
    last_row_id: 0,
    last_column: 0,
  };
  const data = columns.reduce<TableData>(withColumn, empty);
  await createUserTable(db, data.store, [STAMP, ...data.columns.map(inSql)]);
  return data;
}
