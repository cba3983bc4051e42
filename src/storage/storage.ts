import { join } from "node:path";
import { BusError, invalid, messageOf, type Settings } from "#kernel";
import { createDb, type Db } from "./db.ts";
import type { Engine } from "./engine.ts";
import { migrate } from "./migrate.ts";
import { WriteQueue } from "./write-queue.ts";

export interface Storage {
  /** For reading. It sees only what is committed. */
  db: Db;
  write: WriteQueue["write"];
  /** Calls back when another server may have committed. */
  onForeignCommit(listener: () => void): void;
  /** Finishes the writes that are waiting, then closes. */
  close(): Promise<void>;
}

type Location = Pick<Settings, "DATABASE_URL" | "AGENT_BUS_DATA_DIR">;

/** Only the driver in use is loaded. */
async function openEngine({ DATABASE_URL, AGENT_BUS_DATA_DIR }: Location): Promise<Engine> {
  const file = join(AGENT_BUS_DATA_DIR, "agent-bus.sqlite3");
  try {
    if (DATABASE_URL) return await (await import("./postgres.ts")).openPostgres(DATABASE_URL);
    return (await import("./sqlite.ts")).openSqlite(file);
  } catch (error) {
    const reason = messageOf(error instanceof BusError ? (error.cause ?? error) : error);
    const [place, setting] = DATABASE_URL ? ["PostgreSQL", "DATABASE_URL"] : [file, "AGENT_BUS_DATA_DIR"];
    throw invalid(`Cannot open ${place} (${reason}). Check ${setting}.`);
  }
}

export async function openStorage(location: Location): Promise<Storage> {
  const engine = await openEngine(location);
  await migrate(engine).catch(async (error) => {
    await engine.close();
    throw error;
  });
  const queue = new WriteQueue(engine);

  return {
    db: createDb(engine.dialect, engine.reader),
    write: (work) => queue.write(work),
    onForeignCommit: engine.onAnnouncement,
    async close() {
      await queue.close();
      await engine.close();
    },
  };
}
