import { randomBytes } from "node:crypto";
import type { Readable } from "node:stream";
import { BusError, conflict, HOUR, SERVER } from "#kernel";
import { type Change, job, type Services, type Session } from "#runtime";
import type { ByteRange, Db, Flag, Spooled } from "#storage";

/** Stored bytes that belong to one item, and go when it does. */
export interface StoredBlob {
  /** 128 random bits, so an image's id can be its address. */
  id: string;
  item_id: string | null;
  mime_type: string;
  size: number;
  sha256: string;
  /** Served to whoever has its id. */
  is_image: Flag;
  /** Set while no item holds it. It is removed then. */
  expires_at: number | null;
}

declare module "#storage" {
  interface Tables {
    blobs: StoredBlob;
  }
}

/** An operation's session, or a job's run. */
export type Storer = Pick<Session, "services"> & Partial<Pick<Session, "afterwards">>;

const UNCLAIMED_MS = 2 * HOUR;
const SWEPT_AT_ONCE = 100;

const keyOf = (id: string) => `${id.slice(0, 2)}/${id}`;

/**
 * The row comes before the bytes, so that no crash leaves bytes that nothing names. Unless `attachBlob` follows, the
 * blob is removed: when the call ends, if the storer is a session, or else after `UNCLAIMED_MS`.
 */
export async function storeBlob(
  { services, afterwards }: Storer,
  file: Spooled,
  traits: Pick<StoredBlob, "mime_type" | "is_image">,
): Promise<StoredBlob> {
  const { db, blobs, clock, write } = services;
  const id = randomBytes(16).toString("hex");
  const expires_at = clock() + UNCLAIMED_MS;
  const blob = { id, item_id: null, ...traits, size: file.size, sha256: file.sha256, expires_at };
  await write(SERVER, async (change) => {
    await change.db.insertInto("blobs").values(blob).execute();
    sweepAt(change, expires_at);
  });
  afterwards?.(async () => {
    if ((await findBlob(db, id))?.item_id === null) await removeBlob(services, id);
  });
  await blobs.put(keyOf(id), file);
  return blob;
}

export async function attachBlob({ db, now }: Change, blob: Pick<StoredBlob, "id">, item: { id: string }) {
  const { numUpdatedRows } = await db
    .updateTable("blobs")
    .set({ item_id: item.id, expires_at: null })
    .where("id", "=", blob.id)
    .where("expires_at", ">", now)
    .executeTakeFirstOrThrow();
  if (Number(numUpdatedRows) === 0) throw conflict("Those bytes are no longer kept. Upload them again.");
}

/** Has one blob removed, or all of an item's, once the change has committed. */
export async function releaseBlobs(change: Change, which: { id: string } | { item_id: string }): Promise<void> {
  const { numUpdatedRows } = await change.db
    .updateTable("blobs")
    .set({ item_id: null, expires_at: change.now })
    .where((blob) => blob.and(which))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0) sweepAt(change, change.now);
}

export const findBlob = (db: Db, id: string) =>
  db.selectFrom("blobs").selectAll().where("id", "=", id).executeTakeFirst();

export async function readBlob({ blobs }: Services, id: string, range?: ByteRange): Promise<Readable> {
  const bytes = await blobs.read(keyOf(id), range);
  if (bytes) return bytes;
  throw new BusError("not_found", "This file's bytes are missing from the file store. Tell an administrator.");
}

async function removeBlob({ blobs, write }: Services, id: string) {
  await blobs.remove(keyOf(id));
  await write(SERVER, ({ db }) => db.deleteFrom("blobs").where("id", "=", id).execute());
}

const sweepAt = (change: Change, at: number) => change.schedule(sweepBlobs, null, { at, key: "next" });

export const sweepBlobs = job<null>({
  kind: "blobs.sweep",
  // Every later removal hangs on this job, so it is never given up.
  maxAttempts: Number.POSITIVE_INFINITY,
  async run({ services, actor }): Promise<void> {
    const unclaimed = (db: Db) =>
      db.selectFrom("blobs").select(["id", "expires_at"]).where("expires_at", "is not", null).orderBy("expires_at");
    const due = unclaimed(services.db).where("expires_at", "<=", services.clock());
    for (const { id } of await due.limit(SWEPT_AT_ONCE).execute()) await removeBlob(services, id);
    await services.write(actor, async (change) => {
      const next = await unclaimed(change.db).limit(1).executeTakeFirst();
      if (next?.expires_at) sweepAt(change, next.expires_at);
    });
  },
});
