import { createHmac } from "node:crypto";
import { SECOND } from "#kernel";

const STANDARD_SECRET = /^whsec_([A-Za-z0-9+/]+={0,2})$/;

/** The bytes that a `whsec_` secret encodes. */
export function decodeSecret(secret: string): Buffer | undefined {
  const encoded = STANDARD_SECRET.exec(secret)?.[1];
  return encoded === undefined ? undefined : Buffer.from(encoded, "base64");
}

/** Standard Webhooks. Sign again for each attempt, because receivers refuse an old timestamp. */
export function standardHeaders(id: string, now: number, body: string, secrets: readonly string[]) {
  const timestamp = String(Math.floor(now / SECOND));
  const sign = (secret: string) =>
    createHmac("sha256", decodeSecret(secret) ?? secret)
      .update(`${id}.${timestamp}.${body}`)
      .digest("base64");
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": secrets.map((secret) => `v1,${sign(secret)}`).join(" "),
  };
}
