// An import fills a SQL table that no item names, in many short writes, and makes the item in one last write.
// So other writes go on meanwhile, and nobody ever sees half a table.
import { HOUR, SERVER } from "#kernel";
import { type Change, job, type Services, type Session } from "#runtime";
import { dropUserTable, insertUserRows, type StoredValue } from "#storage";
import { createStore, type TableData, table } from "#workspace/tables";
import type { Findings } from "./reader/worker.ts";

/** The longest that one file may take. */
export const IMPORT_MS = HOUR / 2;

async function dropUnlessNamed({ db }: Change, store: string): Promise<void> {
  const tables = db.selectFrom("items").where("id", ">", `${table.idPrefix}_`).where("id", "<", `${table.idPrefix}_g`);
  if (!(await tables.select("id").where("facet", "=", store).executeTakeFirst())) await dropUserTable(db, store);
}

const clearAway = ({ write }: Services, store: string) => write(SERVER, (change) => dropUnlessNamed(change, store));

/** For a server that was killed. It is scheduled by the write that makes the SQL table. */
export const dropAbandoned = job<string>({
  kind: "tables.drop_abandoned",
  run: ({ services }, store) => clearAway(services, store),
});

export async function stage(
  { services, afterwards }: Session,
  { columns, row_count }: Findings,
  batches: AsyncIterable<StoredValue[]>,
): Promise<TableData> {
  const data = await services.write(SERVER, async (change) => {
    const made = await createStore(change, columns);
    change.schedule(dropAbandoned, made.store, { at: change.now + 2 * IMPORT_MS });
    return made;
  });
  afterwards(() => clearAway(services, data.store));

  const keys = data.columns.map(({ key }) => key);
  for await (const values of batches)
    await services.write(SERVER, ({ db }) => insertUserRows(db, data.store, keys, values));
  return { ...data, row_count, last_row_id: row_count };
}
