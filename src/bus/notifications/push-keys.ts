import { generateKeyPairSync } from "node:crypto";
import { SERVER } from "#kernel";
import { type Services, serverState } from "#runtime";
import type { Db } from "#storage";

/** The VAPID pair, as base64url. Browsers bind their subscriptions to it, so it never changes. */
const stored = serverState<{ publicKey: string; sealedPrivateKey: string }>("push_keys");

const UNCOMPRESSED_POINT = Buffer.of(4);

export async function ensurePushKeys({ db, write }: Services): Promise<void> {
  if (await stored.get(db)) return;
  const {
    x = "",
    y = "",
    d = "",
  } = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ format: "jwk" });
  const point = Buffer.concat([UNCOMPRESSED_POINT, Buffer.from(x, "base64url"), Buffer.from(y, "base64url")]);
  await write(SERVER, async (change) => {
    if (await stored.get(change.db)) return;
    await stored.set(change.db, { publicKey: point.toString("base64url"), sealedPrivateKey: change.sealer.seal(d) });
  });
}

export async function pushKeys(db: Db) {
  const keys = await stored.get(db);
  if (!keys) throw new Error("Push keys are made when a server starts, and none has.");
  return keys;
}
