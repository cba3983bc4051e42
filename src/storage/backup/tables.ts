import { POSTGRES_SCHEMA } from "../db.ts";
import type { Connection, Dialect, Engine } from "../engine.ts";

export type Row = Record<string, unknown>;

export interface Table {
  name: string;
  columns: string[];
}

/** Whole tables, found by asking the database, so that one added later needs no code here. */
interface TableAccess {
  /** Oldest first, which as a rule puts a table before those that refer to it. */
  names(connection: Connection): Promise<string[]>;
  /** Without generated columns. */
  columns(connection: Connection, table: string): Promise<string[]>;
  /** Runs `work` on one unchanging view of the data, while others go on writing. */
  snapshot<T>(engine: Engine, work: (connection: Connection) => Promise<T>): Promise<T>;
  pages(connection: Connection, table: Table): AsyncGenerator<Row[]>;
  placeholder(index: number): string;
  /** Lets rows arrive in any order. References are still checked, before the transaction commits. */
  deferringReferences(connection: Connection, work: () => Promise<void>): Promise<void>;
  dropAll(connection: Connection): Promise<void>;
}

const PAGE_ROWS = 250;

export const quote = (name: string) => `"${name.replaceAll('"', '""')}"`;
export const quoteAll = (names: readonly string[]) => names.map(quote).join(", ");

const namesFrom = async (connection: Connection, sql: string, ...parameters: string[]) =>
  (await connection.query<{ name: string }>(sql, parameters)).rows.map(({ name }) => name);

const sqlite: TableAccess = {
  names: (connection) =>
    namesFrom(
      connection,
      "select name from sqlite_master where type = 'table' and name not glob 'sqlite_*' order by rowid",
    ),
  columns: (connection, table) => namesFrom(connection, "select name from pragma_table_info(?)", table),
  async snapshot({ reader }, work) {
    await reader.query("begin");
    return work(reader).finally(() => reader.query("rollback"));
  },
  async *pages(connection, { name, columns }) {
    const declared = "select name from pragma_table_info(?1) where pk and (select wr from pragma_table_list(?1))";
    const primaryKey = await namesFrom(connection, `${declared} order by pk`, name);
    const key = primaryKey.length > 0 ? primaryKey.map(quote) : ["_rowid_"];
    const select = `select ${quoteAll(columns)}, ${key.map((part, index) => `${part} as "key ${index}"`)} from ${quote(name)}`;

    for (let last: unknown[] = []; ; ) {
      const after = last.length > 0 ? `where (${key}) > (${key.map(() => "?")})` : "";
      const { rows } = await connection.query<Row>(`${select} ${after} order by ${key} limit ${PAGE_ROWS}`, last);
      if (rows.length === 0) return;
      yield rows;
      last = key.map((_, index) => rows.at(-1)?.[`key ${index}`]);
    }
  },
  placeholder: () => "?",
  async deferringReferences(connection, work) {
    await connection.query("pragma defer_foreign_keys = on");
    await work();
  },
  async dropAll(connection) {
    await connection.query("pragma defer_foreign_keys = on");
    // Virtual tables first: each takes its own helper tables with it.
    const all = "select type, name from sqlite_master where type in ('table', 'view') and name not glob 'sqlite_*'";
    const { rows } = await connection.query<{ type: string; name: string }>(`${all} order by rootpage > 0, rowid desc`);
    for (const { type, name } of rows) await connection.query(`drop ${type} if exists ${quote(name)}`);
  },
};

const OURS = `(select oid from pg_namespace where nspname = '${POSTGRES_SCHEMA}')`;

const postgres: TableAccess = {
  names: (connection) =>
    namesFrom(
      connection,
      `select relname as name from pg_class where relnamespace = ${OURS} and relkind = 'r' order by oid`,
    ),
  columns: (connection, table) =>
    namesFrom(
      connection,
      `select attname as name from pg_attribute
       where attrelid = $1::regclass and attnum > 0 and not attisdropped and attgenerated = '' order by attnum`,
      quote(table),
    ),
  snapshot: ({ transact }, work) =>
    transact(
      async (connection) => {
        await connection.query("set transaction isolation level repeatable read, read only");
        // A role from which row security hides rows then gets an error, and not an archive of empty tables.
        await connection.query(`set local search_path = ${POSTGRES_SCHEMA}; set local row_security = off`);
        return work(connection);
      },
      { isLong: true },
    ),
  async *pages(connection, { name, columns }) {
    await connection.query(`declare whole_table no scroll cursor for select ${quoteAll(columns)} from ${quote(name)}`);
    for (;;) {
      const { rows } = await connection.query<Row>(`fetch ${PAGE_ROWS} from whole_table`);
      if (rows.length === 0) break;
      yield rows;
    }
    await connection.query("close whole_table");
  },
  placeholder: (index) => `$${index + 1}`,
  async deferringReferences(connection, work) {
    const { rows } = await connection.query<{ owner: string; name: string; rule: string }>(
      `select conrelid::regclass::text as owner, quote_ident(conname) as name, pg_get_constraintdef(oid) as rule
       from pg_constraint where connamespace = ${OURS} and contype = 'f'`,
    );
    for (const { owner, name } of rows) await connection.query(`alter table ${owner} drop constraint ${name}`);
    await work();
    for (const { owner, name, rule } of rows) {
      await connection.query(`alter table ${owner} add constraint ${name} ${rule}`);
    }
  },
  async dropAll(connection) {
    if ((await postgres.names(connection)).length === 0) return;
    await connection.query(`drop schema ${POSTGRES_SCHEMA} cascade; create schema ${POSTGRES_SCHEMA}`);
  },
};

export const TABLE_ACCESS: Record<Dialect, TableAccess> = { sqlite, postgres };

/** The tables that an archive holds. The ledger goes into its header; search indexes differ by engine and rebuild themselves. */
export async function dataTables(dialect: Dialect, connection: Connection): Promise<Table[]> {
  const { names, columns } = TABLE_ACCESS[dialect];
  const tables: Table[] = [];
  for (const name of await names(connection)) {
    if (name === "migrations" || name.startsWith("search_index")) continue;
    tables.push({ name, columns: await columns(connection, name) });
  }
  return tables;
}
