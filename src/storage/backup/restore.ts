import { mkdirSync, statSync } from "node:fs";
import { conflict, invalid, notFound, type Settings, VERSION } from "#kernel";
import { createDb } from "../db.ts";
import type { Connection, Dialect } from "../engine.ts";
import { describeLocation, type Location, withEngine } from "../location.ts";
import { applyMigrations, changeSchema, KNOWN_MIGRATIONS } from "../migrate.ts";
import { headSeq } from "../sequence.ts";
import { damaged, type Entry, fromCell, type Header, type Progress, readArchive, type Totals } from "./archive.ts";
import { fingerprintOf, keyFileIn } from "./sealing-key.ts";
import { quote, statementsToCreate } from "./shape.ts";
import { StoredFiles } from "./stored-files.ts";
import { dataTables, TABLE_ACCESS } from "./tables.ts";

type Target = Location & Pick<Settings, "AGENT_BUS_SEALING_KEY">;

interface Restored extends Totals {
  database: string;
  taken_at: string;
  /** Those that the archive's version did not have. */
  migrations: string[];
  /** `missing` means that a server will not start until it is given the key. */
  sealing_key: "restored" | "present" | "missing";
}

/**
 * Reads the archive twice: once to check all of it, and once to load it in one transaction. The schema is built as
 * the archive's version had it and upgraded afterwards, so old rows pass through the same migrations as live ones.
 */
export async function restore(target: Target, file: string, progress?: Progress): Promise<Restored> {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) throw notFound(`There is no file at ${file}. Name one that \`agent-bus backup\` wrote.`);
  const read = (stage: string) => readArchive(file, (bytes) => progress?.(stage, bytes / found.size));
  const files = new StoredFiles(target.AGENT_BUS_DATA_DIR);

  const { header, totals } = await check(file, read("Checking"), files);
  const database = describeLocation(target);
  const migrations = KNOWN_MIGRATIONS.filter((name) => !header.migrations.includes(name));
  mkdirSync(target.AGENT_BUS_DATA_DIR, { recursive: true, mode: 0o700 });

  return withEngine(target, (engine) =>
    changeSchema(engine, async (connection) => {
      const { dialect } = engine;
      if (await isInUse(dialect, connection)) {
        throw conflict(
          `${database} is in use for other data, so nothing was restored. Restore into an empty data folder (--data-dir) or database (DATABASE_URL).`,
        );
      }
      const sealing_key = planKey(target, header);
      await TABLE_ACCESS[dialect].dropAll(connection);
      await applyMigrations(dialect, connection, header.migrations);
      await load(dialect, connection, header, read("Restoring"), files);
      await applyMigrations(dialect, connection, migrations);
      if (sealing_key === "restored") keyFileIn(target.AGENT_BUS_DATA_DIR).write(header.sealing_key as string);
      return { database, taken_at: header.created_at, ...totals, migrations, sealing_key };
    }),
  );
}

const columnsOf = ({ tables }: Header, table: string) =>
  tables.find(({ name }) => name === table)?.columns.map(({ name }) => name) ?? [];

async function check(file: string, entries: AsyncIterable<Entry>, files: StoredFiles) {
  let header: Header | undefined;
  let promised: Totals | undefined;
  const totals = { rows: 0, files: 0 };
  for await (const entry of entries) {
    if (promised || (entry.is === "header") === Boolean(header)) throw damaged(file, "its entries are out of order");
    if (entry.is === "header") header = entry;
    if (entry.is === "end") promised = entry;
    if (entry.is === "rows") {
      const width = header && columnsOf(header, entry.table).length;
      if (entry.rows.some((row) => row.length !== width)) throw damaged(file, "a row is incomplete");
      totals.rows += entry.rows.length;
    }
    if (entry.is === "file") {
      await files.checkRoomFor(entry);
      totals.files++;
    }
  }
  if (!header || promised?.rows !== totals.rows || promised.files !== totals.files) {
    throw damaged(file, "part of it is missing");
  }
  if (header.migrations.some((name) => !KNOWN_MIGRATIONS.includes(name))) {
    throw invalid(
      `${file} holds data from a newer agent-bus (written by ${header.version}); this is ${VERSION}. Upgrade agent-bus. Nothing was restored.`,
    );
  }
  return { header, totals };
}

/** A database that has only been migrated is free. A server or command that has used it has moved the sequence. */
async function isInUse(dialect: Dialect, connection: Connection) {
  const names = await TABLE_ACCESS[dialect].names(connection);
  if (names.length === 0) return false;
  const isOurs = names.includes("migrations") && names.includes("sequence");
  return !isOurs || (await headSeq(createDb(dialect, connection))) > 0;
}

/** A key that is already in place is never replaced: it may be all that opens some other database's secrets. */
function planKey(target: Target, { key_fingerprint, sealing_key }: Header): Restored["sealing_key"] {
  const keyFile = keyFileIn(target.AGENT_BUS_DATA_DIR);
  const present = target.AGENT_BUS_SEALING_KEY ?? keyFile.read();
  if (!key_fingerprint || (present && fingerprintOf(present) === key_fingerprint)) return "present";
  if (!present) return sealing_key ? "restored" : "missing";
  const [source, remedy] = target.AGENT_BUS_SEALING_KEY
    ? ["AGENT_BUS_SEALING_KEY", "Unset it, or set it to that key."]
    : [keyFile.path, "Restore into an empty data folder (--data-dir)."];
  throw conflict(`${source} is not the key that sealed this backup's secrets, so nothing was restored. ${remedy}`);
}

async function load(
  dialect: Dialect,
  connection: Connection,
  header: Header,
  entries: AsyncIterable<Entry>,
  files: StoredFiles,
) {
  const { loading, insert } = TABLE_ACCESS[dialect];
  const migrated = await dataTables(dialect, connection);
  const madeAtRunTime = header.tables.filter(({ name }) => !migrated.includes(name));
  for (const statement of statementsToCreate(dialect, madeAtRunTime)) await connection.query(statement);

  await loading(connection, async () => {
    // Rows that a migration put there are in the archive too.
    for (const table of migrated) await connection.query(`delete from ${quote(table)}`);
    for await (const entry of entries) {
      if (entry.is === "bytes" || entry.is === "file") await files.receive(entry);
      if (entry.is !== "rows") continue;
      const rows = entry.rows.map((row) => row.map(fromCell));
      await insert(connection, entry.table, columnsOf(header, entry.table), rows);
    }
  });
}
