import { POSTGRES_SCHEMA } from "../db.ts";
import type { Connection } from "../engine.ts";
import { type Column, portableDefault, portableType, quote, quoteAll, type Reference } from "./shape.ts";
import { namesFrom, PAGE_ROWS, type Row, rowsOf, type TableAccess } from "./table-access.ts";

const OURS = `(select oid from pg_namespace where nspname = '${POSTGRES_SCHEMA}')`;
const MAX_PARAMETERS = 65_535;
/** The driver turns most other types into objects of its own. Their text is what PostgreSQL reads back exactly. */
const PLAIN_TYPES = new Set(["smallint", "integer", "bigint", "real", "double precision", "bytea"]);

const columnNames = (table: string, numbers: string) =>
  `array(select attname::text from unnest(${numbers}) with ordinality part (number, place)
     join pg_attribute on attrelid = ${table} and attnum = number order by place)`;

async function columnsOf(connection: Connection, table: string): Promise<Column[]> {
  const rows = await rowsOf<Omit<Column, "default"> & { expression: string | null }>(
    connection,
    `select attname as name, format_type(atttypid, atttypmod) as type, attnotnull as is_required,
       pg_get_serial_sequence(attrelid::regclass::text, attname) is not null as is_serial,
       regexp_replace(pg_get_expr(adbin, adrelid), '::[a-z ]+$', '') as expression
     from pg_attribute left join pg_attrdef on adrelid = attrelid and adnum = attnum
     where attrelid = $1::regclass and attnum > 0 and not attisdropped and attgenerated = '' order by attnum`,
    quote(table),
  );
  return rows.map(({ expression, ...column }) => ({
    ...column,
    type: portableType(column.type),
    default: portableDefault(expression),
  }));
}

const indexesOf = (connection: Connection, table: string) =>
  rowsOf<{ name: string; is_unique: boolean; is_primary: boolean; columns: string[] }>(
    connection,
    `select relname as name, indisunique as is_unique, indisprimary as is_primary,
       ${columnNames("indrelid", "indkey")} as columns
     from pg_index join pg_class on pg_class.oid = indexrelid
     where indrelid = $1::regclass and indexprs is null and indpred is null
       and relam = (select oid from pg_am where amname = 'btree') order by relname`,
    quote(table),
  );

const referencesOf = (connection: Connection, table: string) =>
  rowsOf<Reference>(
    connection,
    `select ${columnNames("conrelid", "conkey")} as columns, relname as table, ${columnNames("confrelid", "confkey")} as to,
       case confdeltype when 'c' then 'cascade' when 'n' then 'set null' when 'd' then 'set default'
         when 'r' then 'restrict' else 'no action' end as on_delete
     from pg_constraint join pg_class on pg_class.oid = confrelid where conrelid = $1::regclass and contype = 'f'`,
    quote(table),
  );

/** Rows came with their numbers, so each counter must be moved past them. */
async function advanceCounters(connection: Connection) {
  for (const table of await postgresTables.names(connection)) {
    for (const { name } of (await columnsOf(connection, table)).filter((column) => column.is_serial)) {
      const sql = `select setval(pg_get_serial_sequence($1, $2), max(${quote(name)})) from ${quote(table)}`;
      await connection.query(sql, [quote(table), name]);
    }
  }
}

export const postgresTables: TableAccess = {
  names: (connection) =>
    namesFrom(
      connection,
      `select relname as name from pg_class where relnamespace = ${OURS} and relkind = 'r' order by oid`,
    ),

  async shape(connection, table) {
    const indexes = await indexesOf(connection, table);
    return {
      name: table,
      columns: await columnsOf(connection, table),
      primary_key: indexes.find((index) => index.is_primary)?.columns ?? [],
      indexes: indexes.flatMap(({ is_primary, ...index }) => (is_primary ? [] : [index])),
      references: await referencesOf(connection, table),
    };
  },

  snapshot: ({ transact }, work) =>
    transact(
      async (connection) => {
        await connection.query("set transaction isolation level repeatable read, read only");
        // A role from which row security hides rows then gets an error, and not an archive of empty tables.
        await connection.query(`set local search_path = ${POSTGRES_SCHEMA}; set local row_security = off`);
        // Some hosts round what they print of a fraction.
        await connection.query("set local extra_float_digits = 1");
        // No snapshot covers a table's definition, and members drop tables and columns while a server runs.
        const names = await postgresTables.names(connection);
        if (names.length > 0) await connection.query(`lock table ${quoteAll(names)} in access share mode`);
        return work(connection);
      },
      { isLong: true },
    ),

  async *pages(connection, { name, columns }) {
    const selected = columns.map(({ name, type }) =>
      PLAIN_TYPES.has(type) ? quote(name) : `${quote(name)}::${type === "boolean" ? "integer" : "text"}`,
    );
    await connection.query(`declare whole_table no scroll cursor for select ${selected} from ${quote(name)}`);
    for (;;) {
      const rows = await rowsOf<Row>(connection, `fetch ${PAGE_ROWS} from whole_table`);
      if (rows.length === 0) break;
      yield rows;
    }
    await connection.query("close whole_table");
  },

  async insert(connection, table, columns, rows) {
    const into = `insert into ${quote(table)} (${quoteAll(columns)}) overriding system value`;
    const step = Math.floor(MAX_PARAMETERS / columns.length);
    for (let start = 0; start < rows.length; start += step) {
      const batch = rows.slice(start, start + step);
      const tuples = batch.map((row, at) => `(${row.map((_, column) => `$${at * row.length + column + 1}`)})`);
      await connection.query(`${into} values ${tuples}`, batch.flat());
    }
  },

  async loading(connection, work) {
    const references = await rowsOf<{ owner: string; name: string; rule: string }>(
      connection,
      `select conrelid::regclass::text as owner, quote_ident(conname) as name, pg_get_constraintdef(oid) as rule
       from pg_constraint where connamespace = ${OURS} and contype = 'f'`,
    );
    for (const { owner, name } of references) await connection.query(`alter table ${owner} drop constraint ${name}`);
    await work();
    for (const { owner, name, rule } of references) {
      await connection.query(`alter table ${owner} add constraint ${name} ${rule}`);
    }
    await advanceCounters(connection);
  },

  async dropAll(connection) {
    const names = await postgresTables.names(connection);
    if (names.length > 0) await connection.query(`drop table ${quoteAll(names)} cascade`);
  },
};
