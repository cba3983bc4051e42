import { existsSync, readdirSync, readFileSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { onTestFinished } from "vitest";
import { withEngine } from "../../src/storage/location.ts";
import { applyMigrations, changeSchema, KNOWN_MIGRATIONS } from "../../src/storage/migrate.ts";
import { queryPostgres, scratchFolder } from "./resources.ts";

const migrate = (location) =>
  withEngine(location, (engine) =>
    changeSchema(engine, (connection) => applyMigrations(engine.dialect, connection, KNOWN_MIGRATIONS)),
  );

/** A database that this process keeps for one test after another, under a name that its next run takes over. */
async function keptDatabase(number) {
  const url = new URL(process.env.TEST_DATABASE_URL);
  const name = `kept_${process.env.VITEST_POOL_ID}_${number}`;
  await queryPostgres(url.href, `drop database if exists ${name} with (force)`);
  await queryPostgres(url.href, `create database ${name}`);
  url.pathname = name;
  await migrate({ DATABASE_URL: url.href });

  const pool = new pg.Pool({ connectionString: url.href, max: 1, allowExitOnIdle: true }).on("error", () => {});
  const listTables =
    "select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname = 'agent_bus'";
  const tables = async () => (await pool.query(listTables)).rows.map((row) => row.name);
  const migrated = await tables();
  const holdingData = migrated.filter((table) => !["agent_bus.migrations", "agent_bus.sequence"].includes(table));

  /** False if a test has dropped one of ours, to cause a fault. */
  async function empty() {
    const present = await tables();
    if (!migrated.every((table) => present.includes(table))) return false;
    const added = present.filter((table) => !migrated.includes(table));
    await pool.query(
      [
        // Foreign keys are not checked in this role, so any order will do.
        "set local session_replication_role = replica",
        ...added.map((table) => `drop table ${table} cascade`),
        ...holdingData.map((table) => `delete from ${table}`),
        "update agent_bus.sequence set value = 0",
      ].join("; "),
    );
    return true;
  }
  return { url: url.href, empty };
}

const unused = [];
let keptCount = 0;

/** An empty PostgreSQL database with today's tables. Emptying one is many times quicker than making or copying it. */
export async function migratedDatabase() {
  const database = unused.pop() ?? (await keptDatabase(keptCount++));
  onTestFinished(async () => {
    if (await database.empty()) unused.push(database);
  });
  return database.url;
}

// No test cuts the power, and waiting for the disk is a quarter of a short test. Docker's 64 MB would be too little.
const isRoomy = (folder) => existsSync(folder) && statfsSync(folder).bavail * statfsSync(folder).bsize > 2 ** 31;
const IN_MEMORY = ["/dev/shm"].find(isRoomy);

export const dataFolder = () => scratchFolder(IN_MEMORY);

async function migratedFiles() {
  const folder = dataFolder();
  await migrate({ AGENT_BUS_DATA_DIR: folder });
  return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
}

let files: ReturnType<typeof migratedFiles> | undefined;

/** The same for SQLite: a data folder. */
export async function migratedFolder() {
  files ??= migratedFiles();
  const folder = dataFolder();
  for (const [name, bytes] of await files) writeFileSync(join(folder, name), bytes, { mode: 0o600 });
  return folder;
}
