import { existsSync, statSync } from "node:fs";
import { conflict, isoTime, notFound, VERSION } from "#kernel";
import { createDb } from "../db.ts";
import type { Connection, Dialect } from "../engine.ts";
import { describeLocation, type Location, sqliteFile, withEngine } from "../location.ts";
import { readLedger } from "../migrate.ts";
import {
  type Cell,
  type Entry,
  FORMAT,
  type Progress,
  readArchive,
  type Totals,
  toCell,
  writeArchive,
} from "./archive.ts";
import { FINGERPRINT_ROW, fingerprintOf, keyFileIn } from "./sealing-key.ts";
import { quote, type TableShape } from "./shape.ts";
import { StoredFiles } from "./stored-files.ts";
import { dataTables, TABLE_ACCESS } from "./tables.ts";

/** An entry is one string in memory, so long rows travel in smaller groups. */
const ENTRY_CHARS = 1 << 20;

interface Backup extends Totals {
  file: string;
  bytes: number;
  holds_sealing_key: boolean;
}

interface Extras {
  /** Goes into the archive only if it is this database's key. */
  sealingKey?: string | undefined;
  files?: StoredFiles;
  progress?: Progress | undefined;
}

/** Archives a database as it is, older or newer than this program, without holding up a server that is using it. */
export async function backUp(
  location: Location,
  file: string,
  { withoutKey = false, progress }: { withoutKey?: boolean; progress?: Progress } = {},
): Promise<Backup> {
  const { DATABASE_URL, AGENT_BUS_DATA_DIR: folder } = location;
  const nothingThere = notFound(
    `There is nothing to back up in ${describeLocation(location)}. Check --data-dir and DATABASE_URL.`,
  );
  if (!DATABASE_URL && !existsSync(sqliteFile(location))) throw nothingThere;
  if (!(await mayReplace(file))) {
    throw conflict(`${file} exists and is no agent-bus backup, so it was left as it is. Name another file.`);
  }

  const sealingKey = withoutKey ? undefined : keyFileIn(folder).read();
  return withEngine(location, (engine) =>
    TABLE_ACCESS[engine.dialect].snapshot(engine, async (connection) => {
      if ((await readLedger(engine.dialect, connection)).length === 0) throw nothingThere;
      const files = new StoredFiles(folder);
      return archiveSnapshot(engine.dialect, connection, file, { sealingKey, files, progress });
    }),
  );
}

async function mayReplace(file: string) {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (!existing) return true;
  if (!existing.isFile()) return false;
  try {
    if (existing.size > 0) for await (const entry of readArchive(file)) return entry.is === "header";
    return existing.size === 0;
  } catch {
    return false;
  }
}

/** `connection` must be inside a transaction that gives it one view of the data. */
export async function archiveSnapshot(dialect: Dialect, connection: Connection, file: string, extras: Extras = {}) {
  const migrations = (await readLedger(dialect, connection)).map(({ name }) => name);
  const state = createDb(dialect, connection).selectFrom("server_state");
  const known = await state.select("value").where("name", "=", FINGERPRINT_ROW).executeTakeFirst();
  const key_fingerprint: string | undefined = known && JSON.parse(known.value);
  const { sealingKey, files, progress } = extras;
  const sealing_key = sealingKey && fingerprintOf(sealingKey) === key_fingerprint ? sealingKey : undefined;
  const tables: TableShape[] = [];
  for (const name of await dataTables(dialect, connection))
    tables.push(await TABLE_ACCESS[dialect].shape(connection, name));
  const totals = { rows: 0, files: 0 };

  async function* entries(): AsyncGenerator<Entry> {
    const created_at = isoTime(Date.now());
    yield {
      is: "header",
      format: FORMAT,
      version: VERSION,
      created_at,
      migrations,
      tables,
      key_fingerprint,
      sealing_key,
    };
    const expected = progress ? await countRows(connection, tables) : 0;
    for (const table of tables) {
      for await (const rows of rowGroups(dialect, connection, table)) {
        yield { is: "rows", table: table.name, rows };
        totals.rows += rows.length;
        progress?.("Copying rows", totals.rows / expected);
      }
    }
    // After the rows: a file is stored before the row that names it, so none that they name is yet to come.
    for await (const entry of files?.entries(progress) ?? []) {
      if (entry.is === "file") totals.files++;
      yield entry;
    }
    yield { is: "end", ...totals };
  }
  await writeArchive(file, entries());
  return { file, bytes: statSync(file).size, ...totals, holds_sealing_key: sealing_key !== undefined };
}

async function countRows(connection: Connection, tables: TableShape[]) {
  let total = 0;
  for (const { name } of tables) {
    const { rows } = await connection.query<{ count: number }>(`select count(*) as count from ${quote(name)}`);
    total += rows[0]?.count ?? 0;
  }
  return total;
}

async function* rowGroups(dialect: Dialect, connection: Connection, table: TableShape) {
  for await (const page of TABLE_ACCESS[dialect].pages(connection, table)) {
    let [group, chars]: [Cell[][], number] = [[], 0];
    for (const [index, row] of page.entries()) {
      const values = table.columns.map(({ name }) => row[name]);
      for (const value of values) if (typeof value === "string" || value instanceof Uint8Array) chars += value.length;
      group.push(values.map(toCell));
      if (chars < ENTRY_CHARS && index < page.length - 1) continue;
      yield group;
      [group, chars] = [[], 0];
    }
  }
}
