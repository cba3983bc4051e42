import { z } from "zod";
import { invalid, notFound } from "#kernel";
import { type Change, operation } from "#runtime";
import { insertUserRows, type StoredValue, userTables } from "#storage";
import { DATE_ORDERS, DECIMALS, MAX_ROWS, ROW_ID } from "#workspace/cells";
import { ItemRef, requireEditable, saveItem } from "#workspace/items";
import { workspaceTimeZone } from "#workspace/preferences";
import { requireColumn } from "./columns.ts";
import { conditionOf, Filter, filterAliases, MAX_ROWS_AT_ONCE } from "./filters.ts";
import { type Table, type TableData, table } from "./kind.ts";
import { Cells, common } from "./schema.ts";
import { stampFor } from "./stamps.ts";
import { type Habits, hasDecimalComma, toStored } from "./values.ts";

/** By column key. */
export type StoredCells = Record<string, StoredValue>;

/** `_id` is passed over, so that a row which was read can be sent back. */
function cellsOf({ columns }: TableData, given: Cells, habits: Habits, place?: string): StoredCells {
  const cells: StoredCells = {};
  for (const [name, value] of Object.entries(given)) {
    if (name === ROW_ID) continue;
    const column = requireColumn(columns, name);
    if (column.key in cells) throw invalid(`The column ${JSON.stringify(column.name)} is given twice. Give it once.`);
    cells[column.key] = toStored(column, value, habits, place);
  }
  return cells;
}

/** One call's rows come from one source, such as a paste, so each says something about the others. */
async function habitsIn({ db }: Change, { columns }: TableData, rows: readonly Cells[]): Promise<Habits> {
  const usesDecimalComma = rows.some((row) => columns.some((column) => hasDecimalComma(column, row[column.name])));
  return { timeZone: await workspaceTimeZone(db), usesDecimalComma };
}

/** Whoever changes rows has written part of the table, even if its count is as before. */
const noteChange = (change: Change, item: Table, data: Partial<TableData> = {}) =>
  saveItem(change, table, item, { data, isChangedElsewhere: true });

/** The caller has checked the right to. Gives the new rows' ids. */
export async function appendRows(change: Change, item: Table, rows: readonly StoredCells[]): Promise<number[]> {
  const { store, columns, row_count, last_row_id } = item.data;
  if (row_count + rows.length > MAX_ROWS)
    throw invalid(`A table may have at most ${MAX_ROWS} rows. Delete some first.`);
  const stamp = await stampFor(change.db, item);
  const keys = [...columns.map(({ key }) => key), ...Object.keys(stamp)];
  const values = rows.flatMap((row, at) => [
    last_row_id + at + 1,
    ...keys.map((key) => row[key] ?? stamp[key] ?? null),
  ]);
  await insertUserRows(change.db, store, keys, values);
  await noteChange(change, item, { row_count: row_count + rows.length, last_row_id: last_row_id + rows.length });
  return rows.map((_, at) => last_row_id + at + 1);
}

/** `filter` keeps unknown arguments. Were a query's paging dropped in silence, more rows would change than were meant. */
async function requireCondition({ db }: Change, { data }: Table, filter: Filter) {
  if ("limit" in filter || "offset" in filter || "since" in filter) {
    throw invalid("A change takes no limit, offset or since. Find the rows with query_table, and give their row_ids.");
  }
  const condition = await conditionOf(db, data, filter);
  if (!condition) throw invalid("Say which rows, with match, where or row_ids. Nothing was changed.");
  return condition;
}

const Rows = z.array(Cells).min(1).max(MAX_ROWS_AT_ONCE);

export const addTableRow = operation({
  ...common,
  name: "add_table_row",
  aliases: ["add_table_rows"],
  summary: "Add a row to a table, or several at once. Dates are YYYY-MM-DD, and times ISO 8601.",
  http: "POST /tables/:id/rows",
  effect: "write",
  creates: true,
  argumentAliases: { ...common.argumentAliases, row: "values" },
  input: z.object({
    id: ItemRef,
    values: Cells.optional().describe("By column name. What is left out is empty"),
    rows: Rows.optional().describe(`Or up to ${MAX_ROWS_AT_ONCE} such objects, all or none`),
  }),
  output: z.object({ id: z.string(), row_ids: z.array(z.int()) }),
  async run(change, { id, values, rows }) {
    const item = await requireEditable(change, table, id);
    const given = values ? [values] : rows;
    if (!given || (values && rows)) throw invalid("Give one row as values, or several as rows.");
    const habits = await habitsIn(change, item.data, given);
    const cells = given.map((row, at) => cellsOf(item.data, row, habits, rows && `Row ${at + 1}`));
    return { id: item.id, row_ids: await appendRows(change, item, cells) };
  },
});

export const updateTableRow = operation({
  ...common,
  name: "update_table_row",
  summary: "Set cells in every row that a filter selects. It needs match, where or row_ids.",
  http: "PATCH /tables/:id/rows",
  effect: "write",
  argumentAliases: filterAliases,
  input: z.looseObject({ id: ItemRef, values: Cells.describe("By column name. null empties a cell"), ...Filter }),
  output: z.object({ id: z.string(), updated: z.int() }),
  async run(change, { id, values, ...filter }) {
    const item = await requireEditable(change, table, id);
    const condition = await requireCondition(change, item, filter);
    const cells = cellsOf(item.data, values, await habitsIn(change, item.data, [values]));
    if (Object.keys(cells).length === 0) throw invalid("values must name a column to set.");
    const stamped = { ...cells, ...(await stampFor(change.db, item)) };
    const update = userTables(change.db).updateTable(item.data.store).set(stamped).where(condition);
    const updated = Number((await update.executeTakeFirstOrThrow()).numUpdatedRows);
    if (updated > 0) await noteChange(change, item);
    return { id: item.id, updated };
  },
});

export const deleteTableRow = operation({
  ...common,
  name: "delete_table_row",
  summary: "Delete for good every row that a filter selects. It needs match, where or row_ids.",
  http: "DELETE /tables/:id/rows",
  effect: "write",
  argumentAliases: filterAliases,
  input: z.looseObject({ id: ItemRef, ...Filter }),
  output: z.object({ id: z.string(), deleted: z.int() }),
  async run(change, { id, ...filter }) {
    const item = await requireEditable(change, table, id);
    const condition = await requireCondition(change, item, filter);
    const removal = userTables(change.db).deleteFrom(item.data.store).where(condition);
    const deleted = Number((await removal.executeTakeFirstOrThrow()).numDeletedRows);
    if (deleted > 0) await noteChange(change, item, { row_count: item.data.row_count - deleted });
    return { id: item.id, deleted };
  },
});

export const saveTableRows = operation({
  ...common,
  name: "save_table_rows",
  summary: "Change the given cells of each row that has an _id, and add each row that has none. All or none are saved.",
  http: "POST /tables/:id/rows/save",
  effect: "write",
  unlisted: true,
  input: z.object({
    id: ItemRef,
    rows: Rows,
    date_order: z.enum(DATE_ORDERS).optional().describe("How to read 03/04/2026"),
    decimal: z.enum(DECIMALS).optional().describe("The sign before a fraction"),
  }),
  output: z.object({ id: z.string(), added_row_ids: z.array(z.int()) }),
  async run(change, { id, rows, date_order, decimal }) {
    const item = await requireEditable(change, table, id);
    const habits = { ...(await habitsIn(change, item.data, rows)), dateOrder: date_order, decimal };
    const stamp = await stampFor(change.db, item);
    const added = [];
    for (const [at, row] of rows.entries()) {
      const cells = cellsOf(item.data, row, habits, rows.length > 1 ? `Row ${at + 1}` : undefined);
      const rowId = row[ROW_ID];
      if (rowId === undefined) added.push(cells);
      else if (!Number.isSafeInteger(rowId)) throw invalid(`${ROW_ID} must be a whole number.`);
      else await updateOne(change, item, rowId as number, { ...cells, ...stamp });
    }
    return { id: item.id, added_row_ids: await appendRows(change, item, added) };
  },
});

async function updateOne({ db }: Change, { data }: Table, id: number, cells: StoredCells) {
  const update = userTables(db)
    .updateTable(data.store)
    .set({ ...cells, id })
    .where("id", "=", id);
  const { numUpdatedRows } = await update.executeTakeFirstOrThrow();
  if (Number(numUpdatedRows) === 0) throw notFound(`The row with ${ROW_ID} ${id} has been deleted. Nothing was saved.`);
}
