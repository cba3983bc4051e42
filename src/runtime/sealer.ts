import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { invalid, newSecret, type Settings } from "#kernel";
import type { Storage } from "#storage";
import { serverState } from "./server-state.ts";

/** Encrypts secrets that must be read back, with a key that is kept outside the database. */
export interface Sealer {
  seal(secret: string): string;
  unseal(sealed: string): string;
}

const CIPHER = "aes-256-gcm";
const keyFingerprint = serverState<string>("sealing_key_fingerprint");

const derive = (key: string, purpose: string) => Buffer.from(hkdfSync("sha256", key, "agent-bus", purpose, 32));

export async function openSealer(storage: Storage, settings: Settings): Promise<Sealer> {
  const file = join(settings.AGENT_BUS_DATA_DIR, "sealing.key");
  const knownKey = () => settings.AGENT_BUS_SEALING_KEY ?? (existsSync(file) ? readFileSync(file, "utf8").trim() : "");
  const fingerprintOf = (key: string) => derive(key, "fingerprint").toString("hex");

  // The write lock settles which of several processes, all starting on new data, makes the key.
  const expected =
    (await keyFingerprint.get(storage.db)) ??
    (await storage.write(async ({ db }) => {
      const settled = await keyFingerprint.get(db);
      if (settled) return settled;
      if (!knownKey()) writeFileSync(file, `${newSecret("seal")}\n`, { mode: 0o600, flush: true });
      await keyFingerprint.set(db, fingerprintOf(knownKey()));
      return fingerprintOf(knownKey());
    }));

  if (fingerprintOf(knownKey()) !== expected) {
    throw invalid(
      "AGENT_BUS_SEALING_KEY does not match this database. Set it to the key that the first server used: its own AGENT_BUS_SEALING_KEY, or the text of sealing.key in its data folder.",
    );
  }
  return createSealer(derive(knownKey(), "seal"));
}

function createSealer(key: Buffer): Sealer {
  return {
    seal(secret) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, key, nonce);
      const body = Buffer.concat([cipher.update(secret, "utf8"), cipher.final()]);
      return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64url");
    },
    unseal(sealed) {
      const bytes = Buffer.from(sealed, "base64url");
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, 12), { authTagLength: 16 });
      decipher.setAuthTag(bytes.subarray(12, 28));
      return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
    },
  };
}
