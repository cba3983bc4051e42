import { createHash, randomUUID } from "node:crypto";
import { mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { HOUR, tooLong } from "#kernel";
import { storeFault } from "./store.ts";

/** Under `files/`, so that keeping a file is a rename. A backup leaves it out. */
export const SPOOL_FOLDER = "incoming";

/** Bytes that have all arrived, in a file on this machine. Whoever spooled them discards them. */
export interface Spooled {
  path: string;
  size: number;
  sha256: string;
  discard(): Promise<void>;
}

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export const fileTooLong = (maxBytes: number) =>
  tooLong(`A file may be at most ${Number((maxBytes / 2 ** 20).toFixed(2))} MB here. Send a smaller one.`);

const fault = (error: unknown) => Promise.reject(storeFault(error));

/** Holds one chunk in memory at a time, and leaves nothing behind if it fails. */
export async function spool(folder: string, source: Bytes, maxBytes: number): Promise<Spooled> {
  const path = join(folder, randomUUID());
  const discard = () => rm(path, { force: true });
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch(fault);
  const file = await open(path, "ax", 0o600).catch(fault);
  const hash = createHash("sha256");
  let size = 0;
  try {
    for await (const chunk of source) {
      size += chunk.length;
      if (size > maxBytes) throw fileTooLong(maxBytes);
      hash.update(chunk);
      await file.appendFile(chunk).catch(fault);
    }
  } catch (error) {
    await file.close().finally(discard);
    throw error;
  }
  await file.close();
  return { path, size, sha256: hash.digest("hex"), discard };
}

/** Removes what a killed server left. Another server may share the folder, so a file that is still fresh stays. */
export async function sweepSpool(folder: string, now: number): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const found = await stat(join(folder, name)).catch(() => undefined);
    if (found && found.mtimeMs < now - HOUR) await rm(join(folder, name), { force: true });
  }
}
