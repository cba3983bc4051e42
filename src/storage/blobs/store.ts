import type { Readable } from "node:stream";
import { BusError } from "#kernel";

/** Both ends are included, as in HTTP. */
export interface ByteRange {
  start: number;
  end: number;
}

/** Where the bytes of users' files are kept. A key is a relative path that the server chose. */
export interface BlobStore {
  /** Takes a spooled file, which may be gone afterwards. Once it resolves, the bytes are durable. */
  put(key: string, file: { path: string; size: number }): Promise<void>;
  /** Undefined if the store does not hold it. */
  read(key: string, range?: ByteRange): Promise<Readable | undefined>;
  /** Succeeds too if the store does not hold it. */
  remove(key: string): Promise<void>;
}

export const storeFault = (cause: unknown) =>
  new BusError("unavailable", "The file store cannot be used now; the server's log says why. Try again later.", {
    cause,
  });
