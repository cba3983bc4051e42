import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { notFound } from "#kernel";
import type { Connection, Engine } from "./engine.ts";
import { type Location, sqliteFile, withEngine } from "./location.ts";
import { applyMigrations, changeSchema, KNOWN_MIGRATIONS, pendingMigrations } from "./migrate.ts";

export interface Upgrade {
  /** Applied, or in a dry run still to apply. */
  migrations: string[];
  /** The archive that was written first. */
  backup?: string | undefined;
}

/** Applies what is missing. SQLite is backed up first, under the same lock, so the backup misses no write. */
export async function upgrade(engine: Engine, location: Location): Promise<Upgrade> {
  const { dialect, reader } = engine;
  if ((await pendingMigrations(dialect, reader)).length === 0) return { migrations: [] };

  return changeSchema(engine, async (connection) => {
    // Asked again under the lock: another process may have got here first.
    const migrations = await pendingMigrations(dialect, connection);
    const holdsData = migrations.length > 0 && migrations.length < KNOWN_MIGRATIONS.length;
    const backup = dialect === "sqlite" && holdsData ? await backUpFirst(connection, location, migrations) : undefined;
    await applyMigrations(dialect, connection, migrations);
    return { migrations, backup };
  });
}

/** The database alone: a migration touches neither the stored files nor the sealing key. */
async function backUpFirst(connection: Connection, { AGENT_BUS_DATA_DIR }: Location, [next]: string[]) {
  const folder = join(AGENT_BUS_DATA_DIR, "backups");
  const file = join(folder, `before-${next}.backup`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await (await import("./backup/backup.ts")).archiveSnapshot("sqlite", connection, file);
  return file;
}

/** What `agent-bus migrate` does for one database. */
export async function upgradeAt(location: Location, { dryRun = false, mustExist = false }): Promise<Upgrade> {
  if (!location.DATABASE_URL && !existsSync(sqliteFile(location))) {
    if (mustExist) throw notFound("There is no database in that folder. Name a data folder or a postgres:// URL.");
    if (dryRun) return { migrations: KNOWN_MIGRATIONS };
    mkdirSync(location.AGENT_BUS_DATA_DIR, { recursive: true, mode: 0o700 });
  }
  return withEngine(location, async (engine) =>
    dryRun ? { migrations: await pendingMigrations(engine.dialect, engine.reader) } : upgrade(engine, location),
  );
}
