import type { Connection, Dialect } from "../engine.ts";
import { postgresTables } from "./postgres-tables.ts";
import { sqliteTables } from "./sqlite-tables.ts";
import type { TableAccess } from "./table-access.ts";

export const TABLE_ACCESS: Record<Dialect, TableAccess> = { sqlite: sqliteTables, postgres: postgresTables };

/** The tables that an archive holds. The ledger goes into its header; search indexes differ by engine and rebuild themselves. */
export const dataTables = async (dialect: Dialect, connection: Connection) =>
  (await TABLE_ACCESS[dialect].names(connection)).filter(
    (name) => name !== "migrations" && !name.startsWith("search_index"),
  );
