import { mkdir, open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { settle } from "../backup/archive.ts";
import { type BlobStore, storeFault } from "./store.ts";

export const diskStore = (root: string): BlobStore => ({
  async put(key, { path }) {
    const file = join(root, key);
    try {
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await settle(path, file);
    } catch (error) {
      throw storeFault(error);
    }
  },
  async read(key, range) {
    try {
      return (await open(join(root, key))).createReadStream(range);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw storeFault(error);
    }
  },
  remove: (key) => rm(join(root, key), { force: true }),
});
