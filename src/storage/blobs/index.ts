import { join } from "node:path";
import type { Settings } from "#kernel";
import { diskStore } from "./disk.ts";
import { type Bytes, SPOOL_FOLDER, type Spooled, spool, sweepSpool } from "./spool.ts";
import type { BlobStore } from "./store.ts";

export { type Bytes, fileTooLong, type Spooled } from "./spool.ts";
export type { ByteRange } from "./store.ts";

export interface Blobs extends BlobStore {
  /** The most that `spool` takes. */
  maxBytes: number;
  spool(source: Bytes, maxBytes?: number): Promise<Spooled>;
  sweepSpool(now: number): Promise<void>;
}

export function openBlobs(settings: Settings): Blobs {
  const { AGENT_BUS_DATA_DIR, S3_BUCKET_URL, MAX_UPLOAD_MB } = settings;
  const root = join(AGENT_BUS_DATA_DIR, "files");
  const incoming = join(root, SPOOL_FOLDER);
  const maxBytes = Math.floor(MAX_UPLOAD_MB * 2 ** 20);

  const open = async () =>
    S3_BUCKET_URL ? (await import("./s3.ts")).s3Store(S3_BUCKET_URL, settings) : diskStore(root);
  let opened: Promise<BlobStore> | undefined;
  function store() {
    opened ??= open();
    return opened;
  }

  return {
    maxBytes,
    put: async (key, file) => (await store()).put(key, file),
    read: async (key, range) => (await store()).read(key, range),
    remove: async (key) => (await store()).remove(key),
    spool: (source, most = maxBytes) => spool(incoming, source, Math.min(most, maxBytes)),
    sweepSpool: (now) => sweepSpool(incoming, now),
  };
}
