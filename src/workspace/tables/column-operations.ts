import { z } from "zod";
import { invalid } from "#kernel";
import { operation } from "#runtime";
import { addUserColumn, dropUserColumn } from "#storage";
import { ItemRef, requireEditable, saveItem } from "#workspace/items";
import { checkNameIsFree, inSql, requireColumn, withColumn } from "./columns.ts";
import { type Column, table } from "./kind.ts";
import { ColumnName, ColumnRef, common, NewColumn, presentTable, ShownTable } from "./schema.ts";

// A column is named in the arguments and not in the path, where a name such as ".." would be resolved away.
const changesColumns = { ...common, effect: "write", output: ShownTable } as const;

export const addTableColumn = operation({
  ...changesColumns,
  name: "add_table_column",
  summary: "Add an empty column at the end of a table.",
  http: "POST /tables/:id/columns",
  creates: true,
  input: z.object({ id: ItemRef, ...NewColumn.shape }),
  async run(change, { id, ...column }) {
    const item = await requireEditable(change, table, id);
    const data = withColumn(item.data, column);
    await addUserColumn(change.db, data.store, inSql(data.columns.at(-1) as Column));
    return presentTable(change, await saveItem(change, table, item, { data }));
  },
});

export const updateTableColumn = operation({
  ...changesColumns,
  name: "update_table_column",
  aliases: ["rename_table_column"],
  summary: "Rename a table's column, or move it. Its cells stay as they are.",
  http: "PATCH /tables/:id/columns",
  input: z.object({
    id: ItemRef,
    column: ColumnRef,
    name: ColumnName.optional().describe("Its new name"),
    position: z.int().min(1).optional().describe("Its new place, from 1"),
  }),
  async run(change, { id, column: ref, name, position }) {
    const item = await requireEditable(change, table, id);
    const column = requireColumn(item.data.columns, ref);
    if (name === undefined && position === undefined) throw invalid("Give the column a new name or position.");
    const others = item.data.columns.filter((each) => each !== column);
    if (name !== undefined) checkNameIsFree(others, name);
    const place = position === undefined ? item.data.columns.indexOf(column) : position - 1;
    const columns = others.toSpliced(place, 0, { ...column, name: name ?? column.name });
    return presentTable(change, await saveItem(change, table, item, { data: { columns } }));
  },
});

export const dropTableColumn = operation({
  ...changesColumns,
  name: "drop_table_column",
  summary: "Remove a table's column, and all its cells, for good.",
  http: "DELETE /tables/:id/columns",
  input: z.object({ id: ItemRef, column: ColumnRef }),
  async run(change, { id, column: ref }) {
    const item = await requireEditable(change, table, id);
    const column = requireColumn(item.data.columns, ref);
    const columns = item.data.columns.filter((each) => each !== column);
    if (columns.length === 0) throw invalid("A table needs one column. Add another first, or delete the table.");
    await dropUserColumn(change.db, item.data.store, column.key);
    return presentTable(change, await saveItem(change, table, item, { data: { columns } }));
  },
});
