import { z } from "zod";
import { DAY, MINUTE, messageOf, preview, SECOND, SERVER } from "#kernel";
import type { Services } from "#runtime";
import { firstProblem, OAuthError } from "./errors.ts";
import { ClientMetadata } from "./metadata.ts";
import { DYNAMIC_CLIENTS_ARE_OFF, SIGNING_ALGORITHMS, whyRedirectsAreRefused, whyUrlIsNotFetched } from "./policy.ts";
import { type ClientRow, findStoredClient, publicClient, saveClient } from "./store.ts";

const FRESH_MS = DAY;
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

export async function fetchJson({ fetch }: Services, url: string): Promise<unknown> {
  const request = { headers: { accept: "application/json" }, maxBytes: 64 << 10, timeoutMs: 5 * SECOND };
  const { status, body } = await fetch(url, request);
  if (status !== 200) throw new Error(`it answered with HTTP ${status}`);
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    throw new Error("it is not JSON");
  }
}

function readDocument({ settings, clock }: Services, url: string, json: unknown): ClientRow {
  const { data: document, error } = Document.safeParse(json);
  if (error) throw refusal(url, firstProblem(error));
  if (document.client_id !== url) throw refusal(url, "its client_id must be its own address");
  const refused = whyRedirectsAreRefused(settings, document.redirect_uris);
  if (refused) throw refusal(url, refused);

  const client = { ...publicClient(url, "document", document.redirect_uris, clock()), name: document.client_name };
  if (document.token_endpoint_auth_method !== "private_key_jwt") return client;

  const { jwks_uri } = document;
  if (!jwks_uri || whyUrlIsNotFetched(settings, jwks_uri) || new URL(jwks_uri).host !== new URL(url).host) {
    throw refusal(url, "private_key_jwt needs a jwks_uri, which must be an https URL on the document's own host");
  }
  return {
    ...client,
    jwks_uri,
    signing_alg: document.token_endpoint_auth_signing_alg ?? "RS256",
    is_public: document.token_endpoint_auth_methods_supported?.includes("none") ? 1 : 0,
  };
}

async function renew(services: Services, url: string, lastGood: ClientRow | undefined): Promise<ClientRow> {
  let json: unknown;
  try {
    json = await fetchJson(services, url);
  } catch (error) {
    if (!lastGood) throw refusal(url, messageOf(error));
    // Vendors' documents do go missing for a while, and their clients take a refusal as final.
    services.log.warn({ client: url, reason: messageOf(error) }, "using the last good client document");
    return lastGood;
  }
  const client = readDocument(services, url, json);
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
    if (stored && clock() - stored.updated_at < FRESH_MS) return stored;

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
