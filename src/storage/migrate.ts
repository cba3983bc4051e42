import { invalid, VERSION } from "#kernel";
import { createDb, POSTGRES_SCHEMA } from "./db.ts";
import type { Connection, Dialect, Engine } from "./engine.ts";
import { MIGRATIONS } from "./migrations/index.ts";
import { COLUMN_TYPES } from "./migrations/migration.ts";

declare module "./db.ts" {
  interface Tables {
    migrations: { name: string; version: string };
  }
}

const FIND_LEDGER = {
  sqlite: "select 1 from sqlite_master where name = 'migrations'",
  postgres: `select 1 from pg_tables where schemaname = '${POSTGRES_SCHEMA}' and tablename = 'migrations'`,
};

export const KNOWN_MIGRATIONS = Object.keys(MIGRATIONS);

/** The migrations that a database has had, each with the version of agent-bus that applied it. */
export async function readLedger(dialect: Dialect, connection: Connection) {
  if ((await connection.query(FIND_LEDGER[dialect])).rows.length === 0) return [];
  return createDb(dialect, connection).selectFrom("migrations").selectAll().orderBy("name").execute();
}

export async function pendingMigrations(dialect: Dialect, connection: Connection): Promise<string[]> {
  const applied = await readLedger(dialect, connection);
  const unknown = applied.findLast(({ name }) => !KNOWN_MIGRATIONS.includes(name));
  if (unknown) {
    throw invalid(
      `This database was upgraded by a newer agent-bus (${unknown.version}); this is ${VERSION}. Upgrade agent-bus, or restore a backup. Nothing was changed.`,
    );
  }
  return KNOWN_MIGRATIONS.filter((name) => !applied.some((row) => row.name === name));
}

/** One transaction, and one process at a time, so an interrupted change leaves the old schema whole. */
export function changeSchema<T>({ dialect, transact }: Engine, work: (connection: Connection) => Promise<T>) {
  return transact(
    async (connection) => {
      if (dialect === "sqlite") return work(connection);
      await connection.query(`select pg_advisory_xact_lock(hashtext('${POSTGRES_SCHEMA}'))`);
      // Asked first: `create schema if not exists` needs a privilege that the owner of a ready-made schema may lack.
      const { rows } = await connection.query("select 1 from pg_namespace where nspname = $1", [POSTGRES_SCHEMA]);
      if (rows.length === 0) await connection.query(`create schema ${POSTGRES_SCHEMA}`);
      await connection.query(`set local search_path = ${POSTGRES_SCHEMA}`);
      const result = await work(connection);
      await enableRowSecurity(connection);
      return result;
    },
    { isLong: true },
  );
}

/** Applies these in their own order. Belongs inside `changeSchema`. */
export async function applyMigrations(dialect: Dialect, connection: Connection, names: readonly string[]) {
  await connection.query("create table if not exists migrations (name text primary key, version text not null)");
  for (const [name, migration] of Object.entries(MIGRATIONS)) {
    if (!names.includes(name)) continue;
    for (const statement of migration(COLUMN_TYPES[dialect])) await connection.query(statement);
    await createDb(dialect, connection).insertInto("migrations").values({ name, version: VERSION }).execute();
  }
}

/** With no policy, only the tables' owner can read them, whatever a host such as Supabase grants to its public roles. */
async function enableRowSecurity(connection: Connection) {
  const { rows } = await connection.query<{ name: string }>(
    "select quote_ident(tablename) as name from pg_tables where schemaname = $1 and not rowsecurity",
    [POSTGRES_SCHEMA],
  );
  for (const { name } of rows) await connection.query(`alter table ${name} enable row level security`);
}
