// Tables that members make. Every name here is the server's own: what a member typed never becomes SQL.
import { type Expression, type Kysely, PostgresAdapter, type SqlBool, sql } from "kysely";
import { conflict } from "#kernel";
import { connectionOf, type Db, POSTGRES_SCHEMA } from "./db.ts";

export type StoredValue = string | number | null;
export type StoredRow = { id: number } & Record<string, StoredValue>;

export interface StoredColumn {
  key: string;
  /** Spelled alike on both engines, so a backup moves between them. */
  type: "text" | "bigint" | "double precision";
}

/** SQLite takes no more in one statement, and PostgreSQL twice as many. */
const MAX_PARAMETERS = 32_766;
const LOCK_NOT_AVAILABLE = "55P03";

const isPostgres = (db: Db) => db.getExecutor().adapter instanceof PostgresAdapter;

function ours(name: string): string {
  if (!/^(user_table_[0-9a-f]+|c\d+)$/.test(name)) throw new Error(`${name} names no user table or column.`);
  return name;
}

const qualified = (db: Db, table: string) => (isPostgres(db) ? `${POSTGRES_SCHEMA}.${ours(table)}` : ours(table));
const define = ({ key, type }: StoredColumn) => `${ours(key)} ${type}`;

/** On PostgreSQL it waits for the table's readers, a backup among them, and every other write would wait behind it. */
async function alter(db: Db, statement: string): Promise<void> {
  const connection = connectionOf(db);
  if (!isPostgres(db)) return void (await connection.query(statement));
  await connection
    .query(`set local lock_timeout = '2s'; ${statement}; set local lock_timeout to default`)
    .catch((error) => {
      if (error.code !== LOCK_NOT_AVAILABLE) throw error;
      throw conflict("A backup or a long query is reading this table. Try again when it has finished.");
    });
}

/** `id` is the key, and the caller numbers the rows. */
export async function createUserTable(db: Db, table: string, columns: readonly StoredColumn[]): Promise<void> {
  const name = qualified(db, table);
  const parts = [`id ${isPostgres(db) ? "bigint" : "integer"} primary key`, ...columns.map(define)];
  await connectionOf(db).query(`create table ${name} (${parts.join(", ")})`);
  if (isPostgres(db)) await connectionOf(db).query(`alter table ${name} enable row level security`);
}

export const dropUserTable = (db: Db, table: string) => alter(db, `drop table if exists ${qualified(db, table)}`);

export const addUserColumn = (db: Db, table: string, column: StoredColumn) =>
  alter(db, `alter table ${qualified(db, table)} add column ${define(column)}`);

export const dropUserColumn = (db: Db, table: string, key: string) =>
  alter(db, `alter table ${qualified(db, table)} drop column ${ours(key)}`);

/** `values` holds row after row, each its id and then these columns. Kysely would take longer than the database. */
export async function insertUserRows(db: Db, table: string, keys: readonly string[], values: readonly StoredValue[]) {
  const into = `insert into ${qualified(db, table)} (${["id", ...keys.map(ours)]}) values`;
  const width = keys.length + 1;
  const isNumbered = isPostgres(db);
  // SQLite keeps each statement that it has prepared, so there they are short and of few lengths.
  const step = width * (isNumbered ? Math.floor(MAX_PARAMETERS / width) : 16);
  const tuple = (first: number) =>
    `(${Array.from({ length: width }, (_, at) => (isNumbered ? `$${first + at + 1}` : "?"))})`;
  const statementFor = (count: number) =>
    `${into} ${Array.from({ length: count / width }, (_, row) => tuple(row * width))}`;

  let full: string | undefined;
  for (let start = 0; start < values.length; start += step) {
    const part = values.slice(start, start + step);
    if (part.length === step) full ??= statementFor(step);
    await connectionOf(db).query(part.length === step ? (full as string) : statementFor(part.length), part);
  }
}

/** For queries on a table whose name is known only at run time. */
export const userTables = (db: Db) => db as unknown as Kysely<Record<string, StoredRow>>;

/** Compares by code point with A to Z folded, whatever the database's locale. */
export const inTextOrder = (db: Db, text: Expression<unknown>) =>
  isPostgres(db) ? sql<string>`lower(${text} collate "C")` : sql<string>`lower(${text})`;

/** Ignores case in every script. SQLite folds only A to Z, so each letter is spelled out as a set of its cases. */
export function holdsText(db: Db, text: Expression<unknown>, part: string, isAtStart: boolean): Expression<SqlBool> {
  const pattern = [...part].map((sign) => {
    const cases = new Set([sign, sign.toLowerCase(), sign.toUpperCase()].filter((each) => [...each].length === 1));
    if (cases.size > 1) return `[${[...cases].join("")}]`;
    return isPostgres(db) ? sign.replace(/[$()*+.?[\\\]^{|}]/, "\\$&") : sign.replace(/[*?[]/, "[$&]");
  });
  if (isPostgres(db)) return sql`${text} ~ ${`${isAtStart ? "^" : ""}${pattern.join("")}`}`;
  return sql`${text} glob ${`${isAtStart ? "" : "*"}${pattern.join("")}*`}`;
}
