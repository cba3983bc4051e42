import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "#kernel";
import { withEngine } from "../../src/storage/location.ts";
import { applyMigrations, changeSchema, KNOWN_MIGRATIONS } from "../../src/storage/migrate.ts";
import { MIGRATIONS } from "../../src/storage/migrations/index.ts";
import { COLUMN_TYPES } from "../../src/storage/migrations/migration.ts";
import { queryPostgres, scratchDatabase, scratchFolder } from "./resources.ts";

const statements = Object.entries(MIGRATIONS).map(([name, migration]) => [name, migration(COLUMN_TYPES.postgres)]);
const TEMPLATE = `migrated_${sha256(JSON.stringify(statements)).slice(0, 16)}`;

const onServer = (sql) => queryPostgres(process.env.TEST_DATABASE_URL, sql);
const hasTemplate = async () => (await onServer(`select from pg_database where datname = '${TEMPLATE}'`)).length > 0;

const migrate = (location) =>
  withEngine(location, (engine) =>
    changeSchema(engine, (connection) => applyMigrations(engine.dialect, connection, KNOWN_MIGRATIONS)),
  );

async function makeTemplate() {
  const DATABASE_URL = await scratchDatabase();
  await migrate({ DATABASE_URL });
  const name = new URL(DATABASE_URL).pathname.slice(1);
  // A pooler keeps its connections, and a database that has one can be neither renamed nor copied.
  await onServer(`alter database ${name} allow_connections false`);
  await onServer(`select pg_terminate_backend(pid, 30000) from pg_stat_activity where datname = '${name}'`);
  await onServer(`alter database ${name} rename to ${TEMPLATE}`).catch(async (error) => {
    // Another test process may have been first.
    if (!(await hasTemplate())) throw error;
  });
}

let template: Promise<void> | undefined;

/** An empty PostgreSQL database with today's tables. Copying one is several times quicker than migrating it. */
export async function migratedDatabase() {
  template ??= hasTemplate().then((exists) => (exists ? undefined : makeTemplate()));
  await template;
  return scratchDatabase(TEMPLATE);
}

async function migratedFiles() {
  const folder = scratchFolder();
  await migrate({ AGENT_BUS_DATA_DIR: folder });
  return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
}

let files: ReturnType<typeof migratedFiles> | undefined;

/** The same for SQLite: a data folder. */
export async function migratedFolder() {
  files ??= migratedFiles();
  const folder = scratchFolder();
  for (const [name, bytes] of await files) writeFileSync(join(folder, name), bytes, { mode: 0o600 });
  return folder;
}
