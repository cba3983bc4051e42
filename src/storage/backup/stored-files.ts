import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { appendFile, mkdir, open, readdir, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { conflict } from "#kernel";
import { SPOOL_FOLDER } from "../blobs/spool.ts";
import { type Entry, type EntryOf, type Progress, settle } from "./archive.ts";

const CHUNK_BYTES = 512 << 10;

/** Everything under `files/` in a data folder, whichever feature put it there, but for uploads under way. */
export class StoredFiles {
  readonly #root: string;
  #receiving: string | undefined;

  constructor(dataFolder: string) {
    this.#root = join(dataFolder, "files");
  }

  async *entries(progress?: Progress): AsyncGenerator<Entry> {
    const found = existsSync(this.#root) ? await readdir(this.#root, { recursive: true, withFileTypes: true }) : [];
    const files = found
      .filter((entry) => entry.isFile() && entry.parentPath !== join(this.#root, SPOOL_FOLDER))
      .map(({ parentPath, name }) => join(parentPath, name));
    for (const [index, file] of files.entries()) {
      const handle = await open(file).catch((error) => {
        // A running server may have deleted it since it was listed.
        if (error.code !== "ENOENT") throw error;
      });
      if (!handle) continue;
      const path = relative(this.#root, file).replaceAll(sep, "/");
      const hash = createHash("sha256");
      for await (const chunk of handle.createReadStream({ highWaterMark: CHUNK_BYTES })) {
        hash.update(chunk);
        yield { is: "bytes", path, base64: chunk.toString("base64") };
      }
      yield { is: "file", path, sha256: hash.digest("hex") };
      progress?.("Copying files", (index + 1) / files.length);
    }
  }

  /** The same file may be there already, as when only the database is moving to another engine. */
  async checkRoomFor({ path, sha256 }: EntryOf<"file">): Promise<void> {
    const file = join(this.#root, path);
    if (!existsSync(file)) return;
    const hash = createHash("sha256");
    await pipeline(createReadStream(file), hash);
    if (hash.digest("hex") !== sha256) {
      throw conflict(`${file} holds other data, so nothing was restored. Restore into an empty data folder.`);
    }
  }

  async receive(entry: EntryOf<"bytes" | "file">): Promise<void> {
    const file = join(this.#root, entry.path);
    const partial = `${file}.partial`;
    if (this.#receiving !== file) {
      this.#receiving = file;
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await writeFile(partial, "", { mode: 0o600 });
    }
    if (entry.is === "bytes") await appendFile(partial, entry.base64, "base64");
    else await settle(partial, file);
  }
}
