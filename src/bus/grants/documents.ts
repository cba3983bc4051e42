import { z } from "zod";
import { DAY, MINUTE, messageOf, preview, SECOND, SERVER } from "#kernel";
import type { Services } from "#runtime";
import { firstProblem, OAuthError } from "./errors.ts";
import { ClientMetadata } from "./metadata.ts";
import { DYNAMIC_CLIENTS_ARE_OFF, SIGNING_ALGORITHMS, whyRedirectsAreRefused, whyUrlIsNotFetched } from "./policy.ts";
import { type ClientRow, findStoredClient, publicClient, saveClient } from "./store.ts";

const MAX_FRESH_MS = DAY;
const RETRY_MS = 5 * MINUTE;
const REMEMBERED_ATTEMPTS = 1000;

const Document = ClientMetadata.extend({
  client_id: z.string("is required"),
  token_endpoint_auth_method: z.enum(["none", "private_key_jwt"], "must be none or private_key_jwt").nullish(),
  token_endpoint_auth_methods_supported: z.array(z.unknown(), "must be a list").nullish(),
  token_endpoint_auth_signing_alg: z.enum(SIGNING_ALGORITHMS, "must be RS256 or ES256").nullish(),
  jwks_uri: z.string("must be a URL").nullish(),
});

const refusal = (url: string, reason: string) =>
  new OAuthError(
    "invalid_client",
    `agent-bus refused the client metadata document at ${preview(url, 200)}: ${reason.replace(/\.$/, "")}.`,
  );

export async function fetchJson({ fetch }: Services, url: string): Promise<{ json: unknown; headers: Headers }> {
  const request = { headers: { accept: "application/json" }, maxBytes: 64 << 10, timeoutMs: 5 * SECOND };
  const { status, headers, body } = await fetch(url, request);
  if (status !== 200) throw new Error(`it answered with HTTP ${status}`);
  try {
    return { json: JSON.parse(new TextDecoder().decode(body)), headers };
  } catch {
    throw new Error("it is not JSON");
  }
}

/** How long a response may be reused by its own headers (RFC 9111, 4.2). Undefined if they do not say. */
function statedLifetime(headers: Headers, now: number): number | undefined {
  const control = headers.get("cache-control") ?? "";
  if (/(^|,)\s*no-(store|cache)\s*(,|$)/i.test(control)) return 0;
  const ageMs = (Number(headers.get("age")) || 0) * SECOND;
  const maxAge = /(?:^|,)\s*max-age="?(\d+)/i.exec(control)?.[1];
  if (maxAge) return Number(maxAge) * SECOND - ageMs;
  const expires = headers.get("expires");
  if (expires === null) return undefined;
  return (Date.parse(expires) - (Date.parse(headers.get("date") ?? "") || now) || 0) - ageMs;
}

const freshUntil = (headers: Headers, now: number) =>
  now + Math.min(MAX_FRESH_MS, Math.max(RETRY_MS, statedLifetime(headers, now) ?? MAX_FRESH_MS));

function readDocument({ settings }: Services, url: string, json: unknown, now: number): ClientRow {
  const { data: document, error } = Document.safeParse(json);
  if (error) throw refusal(url, firstProblem(error));
  if (document.client_id !== url) throw refusal(url, "its client_id must be its own address");
  const refused = whyRedirectsAreRefused(settings, document.redirect_uris);
  if (refused) throw refusal(url, refused);

  const client = { ...publicClient(url, "document", document.redirect_uris, now), name: document.client_name };
  const { token_endpoint_auth_method: preferred, jwks_uri } = document;
  const methods = [preferred, ...(document.token_endpoint_auth_methods_supported ?? [])].filter(Boolean);
  const isPublic = methods.length === 0 || methods.includes("none");
  if (!methods.includes("private_key_jwt")) {
    if (isPublic) return client;
    throw refusal(url, "token_endpoint_auth_methods_supported must include none or private_key_jwt");
  }
  if (!jwks_uri || whyUrlIsNotFetched(settings, jwks_uri) || new URL(jwks_uri).host !== new URL(url).host) {
    if (isPublic && preferred !== "private_key_jwt") return client;
    throw refusal(url, "private_key_jwt needs a jwks_uri, which must be an https URL on the document's own host");
  }
  return {
    ...client,
    jwks_uri,
    signing_alg: document.token_endpoint_auth_signing_alg ?? "RS256",
    is_public: isPublic ? 1 : 0,
  };
}

async function renew(services: Services, url: string, lastGood: ClientRow | undefined): Promise<ClientRow> {
  let fetched: Awaited<ReturnType<typeof fetchJson>>;
  try {
    fetched = await fetchJson(services, url);
  } catch (error) {
    if (!lastGood) throw refusal(url, messageOf(error));
    // Vendors' documents do go missing for a while, and their clients take a refusal as final.
    services.log.warn({ client: url, reason: messageOf(error) }, "using the last good client document");
    return lastGood;
  }
  const now = services.clock();
  const client = { ...readDocument(services, url, fetched.json, now), fresh_until: freshUntil(fetched.headers, now) };
  await services.write(SERVER, ({ db }) => saveClient(db, client));
  return client;
}

/** Finds clients whose id is the address of their own description (client ID metadata documents). */
export function documentFinder(services: Services) {
  const { db, settings, clock } = services;
  const attempts = new Map<string, { at: number; outcome: Promise<ClientRow> }>();

  return async (url: string): Promise<ClientRow> => {
    const refused = settings.OAUTH_DYNAMIC_CLIENTS ? whyUrlIsNotFetched(settings, url) : DYNAMIC_CLIENTS_ARE_OFF;
    if (refused) throw refusal(url, refused);
    const stored = await findStoredClient(db, url);
    if (stored?.fresh_until && clock() < stored.fresh_until) return stored;

    const latest = attempts.get(url);
    if (latest && clock() - latest.at < RETRY_MS) return latest.outcome;
    // Strangers choose these addresses, so what is remembered of them must have a bound.
    if (attempts.size === REMEMBERED_ATTEMPTS) attempts.clear();
    const outcome = renew(services, url, stored);
    attempts.set(url, { at: clock(), outcome });
    // A refusal must not be cached, or one failed fetch would turn a new client away for minutes.
    outcome.catch(() => attempts.delete(url));
    return outcome;
  };
}
