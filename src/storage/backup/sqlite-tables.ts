import type { Connection } from "../engine.ts";
import { portableDefault, portableType, quote, quoteAll, type Reference, type TableShape } from "./shape.ts";
import { namesFrom, PAGE_ROWS, type Row, rowsOf, type TableAccess } from "./table-access.ts";

/** SQLite's numbers are eight bytes wide under any name. PostgreSQL's are under these. */
const WIDE: Record<string, string> = {
  int: "bigint",
  integer: "bigint",
  real: "double precision",
  double: "double precision",
};

const hasRowid = async (connection: Connection, table: string) =>
  (await rowsOf(connection, "select 1 from pragma_table_list(?) where not wr", table)).length > 0;

async function indexesOf(connection: Connection, table: string): Promise<TableShape["indexes"]> {
  const rows = await rowsOf<{ name: string; unique: number; origin: string; columns: string }>(
    connection,
    `select list.name, "unique", origin, json_group_array(part.name order by seqno) as columns
     from pragma_index_list(?) list, pragma_index_info(list.name) part
     where origin <> 'pk' and not partial group by list.name having count(part.name) = count(*)`,
    table,
  );
  return rows.map(({ name, unique, origin, columns }) => ({
    name: origin === "c" ? name : undefined,
    is_unique: unique === 1,
    columns: JSON.parse(columns),
  }));
}

async function referencesOf(connection: Connection, table: string): Promise<Reference[]> {
  const rows = await rowsOf<Pick<Reference, "table" | "on_delete"> & { columns: string; to: string }>(
    connection,
    `select "table", lower(on_delete) as on_delete, json_group_array("from" order by seq) as columns,
       json_group_array("to" order by seq) filter (where "to" is not null) as "to"
     from pragma_foreign_key_list(?) group by id`,
    table,
  );
  return rows.map((row) => ({ ...row, columns: JSON.parse(row.columns), to: JSON.parse(row.to) }));
}

export const sqliteTables: TableAccess = {
  names: (connection) =>
    namesFrom(
      connection,
      "select name from sqlite_master where type = 'table' and name not glob 'sqlite_*' order by rowid",
    ),

  async shape(connection, table) {
    const primary_key = await namesFrom(
      connection,
      "select name from pragma_table_info(?) where pk order by pk",
      table,
    );
    const rowid = primary_key.length === 1 && (await hasRowid(connection, table)) ? primary_key[0] : undefined;
    const declared = await rowsOf<{ name: string; type: string; notnull: number; dflt_value: string | null }>(
      connection,
      `select name, lower(type) as type, "notnull", dflt_value from pragma_table_info(?)`,
      table,
    );
    const columns = declared.map(({ name, type, notnull, dflt_value }) => ({
      name,
      type: WIDE[type] ?? portableType(type),
      is_required: notnull === 1,
      is_serial: name === rowid && type === "integer",
      default: portableDefault(dflt_value),
    }));
    const [indexes, references] = [await indexesOf(connection, table), await referencesOf(connection, table)];
    return { name: table, columns, primary_key, indexes, references };
  },

  async snapshot({ reader }, work) {
    await reader.query("begin");
    return work(reader).finally(() => reader.query("rollback"));
  },

  async *pages(connection, { name, columns, primary_key }) {
    const key = (await hasRowid(connection, name)) ? ["_rowid_"] : primary_key.map(quote);
    const selected = [
      ...columns.map((column) => quote(column.name)),
      ...key.map((part, at) => `${part} as "key ${at}"`),
    ];

    for (let last: unknown[] = []; ; ) {
      const after = last.length > 0 ? `where (${key}) > (${key.map(() => "?")})` : "";
      const sql = `select ${selected} from ${quote(name)} ${after} order by ${key} limit ${PAGE_ROWS}`;
      const rows = await rowsOf<Row>(connection, sql, ...last);
      if (rows.length === 0) return;
      yield rows;
      last = key.map((_, at) => rows.at(-1)?.[`key ${at}`]);
    }
  },

  async insert(connection, table, columns, rows) {
    const sql = `insert into ${quote(table)} (${quoteAll(columns)}) values (${columns.map(() => "?")})`;
    for (const row of rows) await connection.query(sql, row);
  },

  async loading(connection, work) {
    await connection.query("pragma defer_foreign_keys = on");
    await work();
  },

  async dropAll(connection) {
    await connection.query("pragma defer_foreign_keys = on");
    // Virtual tables first: each takes its own helper tables with it.
    const all = "select type, name from sqlite_master where type in ('table', 'view') and name not glob 'sqlite_*'";
    const found = await rowsOf<{ type: string; name: string }>(connection, `${all} order by rootpage > 0, rowid desc`);
    for (const { type, name } of found) await connection.query(`drop ${type} if exists ${quote(name)}`);
  },
};
