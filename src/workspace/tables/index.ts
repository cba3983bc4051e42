import { defineFeature, on } from "#runtime";
import { dropUserTable } from "#storage";
import { deletion, itemDestroying } from "#workspace/items";
import { addTableColumn, dropTableColumn, updateTableColumn } from "./column-operations.ts";
import { table } from "./kind.ts";
import { createTable, getTable, listTables, updateTable } from "./operations.ts";
import { queryTable } from "./reading.ts";
import { addTableRow, deleteTableRow, saveTableRows, updateTableRow } from "./rows.ts";

export { createStore, requireColumn } from "./columns.ts";
export { conditionOf } from "./filters.ts";
export { type Column, type Table, type TableData, table } from "./kind.ts";
export { addTable } from "./operations.ts";
export { allRows, Query, readTable } from "./reading.ts";
export { appendRows, type StoredCells } from "./rows.ts";
export { Cells, ColumnRef, Details, ShownColumn, ShownTable } from "./schema.ts";
export type { Ambiguity } from "./values.ts";
export { presentRow, toStored } from "./values.ts";

export const tables = defineFeature({
  kinds: [table],
  operations: [
    createTable,
    listTables,
    getTable,
    updateTable,
    deletion(table, "delete_table", "DELETE /tables/:id"),
    addTableColumn,
    updateTableColumn,
    dropTableColumn,
    queryTable,
    addTableRow,
    updateTableRow,
    deleteTableRow,
    saveTableRows,
  ],
  reactions: [
    on(itemDestroying, async ({ db }, { kind, data }) => {
      if (kind === table.name) await dropUserTable(db, table.data.parse(data).store);
    }),
  ],
});
