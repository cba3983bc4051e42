import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "#kernel";
import type { Db } from "./db.ts";
import { DatabaseFault, type Engine } from "./engine.ts";
import { headSeq } from "./sequence.ts";
import type { WriteQueue } from "./write-queue.ts";

/** A load balancer gives up on its question soon after this. */
const PATIENCE_MS = 3 * SECOND;
/** On a full disk, a small write can still fit into the room that a failed one left behind. */
const PROBE_BYTES = 256 << 10;
const PROBE = "health_probe";

/** Reading proves too little, since a full disk still answers every read. After a failed write, only a write does. */
export class Health {
  #hasFailedWrite = false;
  #checking: Promise<boolean> | undefined;

  /** The same engine, with its failed transactions noted. */
  watching(engine: Engine): Engine {
    const note = (error: unknown): never => {
      if (error instanceof DatabaseFault) this.#hasFailedWrite = true;
      throw error;
    };
    return { ...engine, transact: (work, options) => engine.transact(work, options).catch(note) };
  }

  /** Callers share one check, so asking often costs no more than asking once. */
  isUp(db: Db, queue: WriteQueue): Promise<boolean> {
    this.#checking ??= this.#check(db, queue)
      .then(
        () => true,
        () => false,
      )
      .finally(() => {
        this.#checking = undefined;
      });
    return Promise.race([this.#checking, sleep(PATIENCE_MS, false, { ref: false })]);
  }

  async #check(reader: Db, queue: WriteQueue) {
    await headSeq(reader);
    if (!this.#hasFailedWrite) return;

    const value = JSON.stringify(randomBytes(PROBE_BYTES).toString("base64"));
    await queue.write(({ db }) =>
      db
        .insertInto("server_state")
        .values({ name: PROBE, value })
        .onConflict((row) => row.column("name").doUpdateSet({ value }))
        .execute(),
    );
    await queue.write(({ db }) => db.deleteFrom("server_state").where("name", "=", PROBE).execute());
    this.#hasFailedWrite = false;
  }
}
