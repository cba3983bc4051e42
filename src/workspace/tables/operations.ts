import { z } from "zod";
import { type Change, operation } from "#runtime";
import { MAX_COLUMNS } from "#workspace/cells";
import {
  Clear,
  createItem,
  editItem,
  fileItem,
  ItemRef,
  LISTED_COLUMNS,
  Listing,
  matchingItems,
  Page,
  pageOfItems,
  presentItems,
  requireItem,
  Version,
} from "#workspace/items";
import { createStore } from "./columns.ts";
import { type TableData, table } from "./kind.ts";
import { common, Details, NewColumn, presentTable, ShownTable, withName } from "./schema.ts";
import { nextStamp } from "./stamps.ts";

/** Makes the item for a SQL table, which until now nobody could see. */
export async function addTable(change: Change, details: Details, data: TableData, { isFromOutside = false } = {}) {
  const { name: title, description = "", visibility, ...filing } = details;
  const described = { ...data, description, created_seq: await nextStamp(change.db) };
  const item = await createItem(change, table, { title, data: described, visibility, isFromOutside });
  await fileItem(change, table, item, filing);
  return presentTable(change, item);
}

export const createTable = operation({
  ...common,
  name: "create_table",
  summary: "Make a table with typed columns, which people edit as a spreadsheet and agents through its row tools.",
  http: "POST /tables",
  effect: "write",
  creates: true,
  argumentAliases: { title: "name" },
  input: Details.extend({ columns: z.array(NewColumn).min(1).max(MAX_COLUMNS).describe(`1-${MAX_COLUMNS}`) }),
  output: ShownTable,
  run: async (change, { columns, ...details }) => addTable(change, details, await createStore(change, columns)),
});

export const updateTable = operation({
  ...common,
  name: "update_table",
  summary: "Rename, describe or share a table. What you leave out stays as it is.",
  http: "PATCH /tables/:id",
  effect: "write",
  argumentAliases: { ...common.argumentAliases, title: "name" },
  input: z.object({ id: ItemRef, ...Details.partial().shape, clear: Clear("description"), version: Version }),
  output: ShownTable,
  async run(change, { id, name: title, description, clear, visibility, version, ...filing }) {
    const data = { description: clear.includes("description") ? "" : description };
    const item = await editItem(change, table, await requireItem(change, table, id), {
      title,
      data,
      visibility,
      version,
    });
    await fileItem(change, table, item, filing);
    return presentTable(change, item);
  },
});

export const getTable = operation({
  ...common,
  name: "get_table",
  summary: "Read a table's description, columns and number of rows.",
  http: "GET /tables/:id",
  effect: "read",
  unlisted: true,
  input: z.object({ id: ItemRef }),
  output: ShownTable,
  run: async (view, { id }) => presentTable(view, await requireItem(view, table, id)),
});

export const listTables = operation({
  ...common,
  name: "list_tables",
  summary: "List tables with their columns and numbers of rows, latest change first.",
  http: "GET /tables",
  effect: "read",
  input: z.object(Listing),
  output: z.object({ tables: z.array(ShownTable), ...Page }),
  async run(session, input) {
    const { query } = await matchingItems(session, [table], input);
    const ordered = query.select(LISTED_COLUMNS).orderBy("seq", "desc");
    const { rows, ...page } = await pageOfItems(session, table, ordered, input, async (view, found) =>
      (await presentItems(view, found)).map(withName),
    );
    return { tables: rows, ...page };
  },
});
