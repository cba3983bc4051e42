import { hkdfSync } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The row of `server_state` by which a database knows its key. */
export const FINGERPRINT_ROW = "sealing_key_fingerprint";

export const deriveKey = (key: string, purpose: string) =>
  Buffer.from(hkdfSync("sha256", key, "agent-bus", purpose, 32));

export const fingerprintOf = (key: string) => deriveKey(key, "fingerprint").toString("hex");

/** The generated key, kept in the data folder. */
export function keyFileIn(folder: string) {
  const path = join(folder, "sealing.key");
  return {
    path,
    read: () => (existsSync(path) && readFileSync(path, "utf8").trim()) || undefined,
    write(key: string) {
      // The mode holds only for a new file.
      rmSync(path, { force: true });
      writeFileSync(path, `${key}\n`, { mode: 0o600, flush: true });
    },
  };
}
