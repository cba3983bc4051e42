import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { invalid, newSecret, type Settings } from "#kernel";
import { deriveKey, FINGERPRINT_ROW, fingerprintOf, keyFileIn, type Storage } from "#storage";
import { serverState } from "./server-state.ts";

/** Encrypts secrets that must be read back, with a key that is kept outside the database. */
export interface Sealer {
  seal(secret: string): string;
  unseal(sealed: string): string;
}

const CIPHER = "aes-256-gcm";
const keyFingerprint = serverState<string>(FINGERPRINT_ROW);

export async function openSealer(storage: Storage, settings: Settings): Promise<Sealer> {
  const keyFile = keyFileIn(settings.AGENT_BUS_DATA_DIR);
  const knownKey = () => settings.AGENT_BUS_SEALING_KEY ?? keyFile.read() ?? "";

  // The write lock settles which of several processes, all starting on new data, makes the key.
  const expected =
    (await keyFingerprint.get(storage.db)) ??
    (await storage.write(async ({ db }) => {
      const settled = await keyFingerprint.get(db);
      if (settled) return settled;
      if (!knownKey()) keyFile.write(newSecret("seal"));
      await keyFingerprint.set(db, fingerprintOf(knownKey()));
      return fingerprintOf(knownKey());
    }));

  if (fingerprintOf(knownKey()) !== expected) {
    throw invalid(
      "AGENT_BUS_SEALING_KEY does not match this database. Set it to the key that the first server used: its own AGENT_BUS_SEALING_KEY, or the text of sealing.key in its data folder.",
    );
  }
  return createSealer(deriveKey(knownKey(), "seal"));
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
