import { createDb, type Db } from "./db.ts";
import type { Broadcasts, Engine } from "./engine.ts";
import { Health } from "./health.ts";
import { type Location, openEngine } from "./location.ts";
import { upgrade } from "./upgrade.ts";
import { WriteQueue } from "./write-queue.ts";

export interface Storage {
  /** For reading. It sees only what is committed. */
  db: Db;
  write: WriteQueue["write"];
  /** Whether reads and writes both work now. Answers within a few seconds, and never rejects. */
  isUp(): Promise<boolean>;
  /** Calls back when another server may have committed. */
  onForeignCommit(listener: () => void): void;
  broadcasts: Broadcasts;
  pool: Engine["pool"];
  /** Finishes the writes that are waiting, then closes. */
  close(): Promise<void>;
}

export async function openStorage(location: Location): Promise<Storage> {
  const engine = await openEngine(location);
  await upgrade(engine, location).catch(async (error) => {
    await engine.close();
    throw error;
  });
  const health = new Health();
  const queue = new WriteQueue(health.watching(engine));
  const db = createDb(engine.dialect, engine.reader);

  return {
    db,
    write: (work) => queue.write(work),
    isUp: () => health.isUp(db, queue),
    onForeignCommit: engine.onAnnouncement,
    broadcasts: engine.broadcasts,
    pool: engine.pool,
    async close() {
      await queue.close();
      await engine.close();
    },
  };
}
