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

async function pendingMigrations(dialect: Dialect, connection: Connection) {
  const hasLedger = (await connection.query(FIND_LEDGER[dialect])).rows.length > 0;
  const applied = hasLedger ? await createDb(dialect, connection).selectFrom("migrations").selectAll().execute() : [];
  const unknown = applied.findLast(({ name }) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown) {
    throw invalid(
      `This database was upgraded by a newer agent-bus (${unknown.version}); this is ${VERSION}. Upgrade agent-bus, or restore a backup. Nothing was changed.`,
    );
  }
  return Object.entries(MIGRATIONS).filter(([name]) => !applied.some((row) => row.name === name));
}

/** Applies what is missing in one transaction, so an interrupted upgrade leaves the old version whole. */
export async function migrate({ dialect, reader, transact }: Engine): Promise<void> {
  if ((await pendingMigrations(dialect, reader)).length === 0) return;

  await transact(async (connection) => {
    if (dialect === "postgres") {
      await connection.query(`select pg_advisory_xact_lock(hashtext('${POSTGRES_SCHEMA}'))`);
      await connection.query(`create schema if not exists ${POSTGRES_SCHEMA}`);
      await connection.query(`set local search_path = ${POSTGRES_SCHEMA}`);
    }
    await connection.query("create table if not exists migrations (name text primary key, version text not null)");
    // Asked again under the lock: another process may have got here first.
    for (const [name, migration] of await pendingMigrations(dialect, connection)) {
      for (const statement of migration(COLUMN_TYPES[dialect])) await connection.query(statement);
      await createDb(dialect, connection).insertInto("migrations").values({ name, version: VERSION }).execute();
    }
    if (dialect === "postgres") await enableRowSecurity(connection);
  });
}

/** With no policy, only the tables' owner can read them, whatever a host such as Supabase grants to its public roles. */
async function enableRowSecurity(connection: Connection) {
  const { rows } = await connection.query<{ name: string }>(
    "select quote_ident(tablename) as name from pg_tables where schemaname = $1 and not rowsecurity",
    [POSTGRES_SCHEMA],
  );
  for (const { name } of rows) await connection.query(`alter table ${name} enable row level security`);
}
