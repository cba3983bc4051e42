import { HOUR, isLoopback } from "#kernel";
import type { Services } from "#runtime";
import { pushKeys } from "./push-keys.ts";

/** Apple asks that a token be renewed at most hourly. The library's tokens last for 12 hours. */
const REUSE_MS = 2 * HOUR;

const tokens = new Map<string, { header: string; until: number }>();

/** Push services want a contact, as https or mailto, and Apple's refuses a local one. */
function contactAt(publicUrl: string): string {
  const { protocol, hostname } = new URL(publicUrl);
  const isLocal = isLoopback(hostname) || !hostname.includes(".") || /\.(local|localhost)$/.test(hostname);
  return protocol === "https:" && !isLocal ? publicUrl : "mailto:agent-bus@example.com";
}

/** The Authorization header by which a push service knows this server (RFC 8292). */
export async function vapidAuthorization({ db, sealer, settings, clock }: Services, endpoint: string): Promise<string> {
  const [{ getVapidHeaders }, { publicKey, sealedPrivateKey }] = await Promise.all([import("web-push"), pushKeys(db)]);
  const now = clock();
  for (const [name, { until }] of tokens) if (until <= now) tokens.delete(name);

  const { origin } = new URL(endpoint);
  const name = `${publicKey} ${origin}`;
  const kept = tokens.get(name);
  if (kept) return kept.header;
  const privateKey = sealer.unseal(sealedPrivateKey);
  const header = getVapidHeaders(
    origin,
    contactAt(settings.PUBLIC_URL),
    publicKey,
    privateKey,
    "aes128gcm",
  ).Authorization;
  tokens.set(name, { header, until: now + REUSE_MS });
  return header;
}
