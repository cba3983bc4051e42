import { z } from "zod";
import { MINUTE, preview, type Settings } from "#kernel";
import type { Services } from "#runtime";
import type { Clients } from "./clients.ts";
import { type Fields, OAuthError } from "./errors.ts";
import { checkResource, mayRedirectTo } from "./policy.ts";
import { type ClientRow, wordsIn } from "./store.ts";

const TIME_TO_CONSENT_MS = 30 * MINUTE;
const MAX_STATE_BYTES = 4096;

const Ticket = z.object({
  client_id: z.string(),
  redirect_uri: z.string(),
  state: z.string().optional(),
  code_challenge: z.string(),
  expires_at: z.number(),
});

/** A client's request for access, which waits for a person's consent. */
export type Authorization = z.output<typeof Ticket> & { client: ClientRow };

/** Where the browser takes the answer. `iss` lets a client of several servers tell whose it is (RFC 9207). */
export function callbackUrl(
  { PUBLIC_URL }: Settings,
  { redirect_uri, state }: Pick<Authorization, "redirect_uri" | "state">,
  answer: Record<string, string>,
): string {
  const url = new URL(redirect_uri);
  const fields = { ...answer, ...(state !== undefined && { state }), iss: PUBLIC_URL };
  for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
  return url.href;
}

function requireRedirect(client: ClientRow, given: string | undefined): string {
  const listed = wordsIn(client.redirect_uris);
  const uri = given ?? (listed.length === 1 ? listed[0] : undefined);
  if (uri === undefined) throw new OAuthError("invalid_request", "redirect_uri is required.");
  if (mayRedirectTo(client, uri)) return uri;
  const advice = client.kind === "static" ? " If it is right, add it with: agent-bus setup NAME --callback URL" : "";
  throw new OAuthError("invalid_request", `This client does not list the redirect_uri ${preview(uri, 200)}.${advice}`);
}

function requireChallenge({ response_type, code_challenge = "", code_challenge_method }: Fields): string {
  if (response_type !== "code") throw new OAuthError("unsupported_response_type", "response_type must be code.");
  if (code_challenge_method === "S256" && /^[\w-]{43}$/.test(code_challenge)) return code_challenge;
  throw new OAuthError("invalid_request", "PKCE is required: send a code_challenge, with code_challenge_method S256.");
}

/**
 * Resolves to where the browser goes next: the consent page, or back to the client with an error. It throws when the
 * client or its redirect is in doubt. The request travels sealed in the address, so a stranger can store nothing.
 */
export async function beginAuthorization(services: Services, clients: Clients, query: Fields): Promise<string> {
  const { settings, sealer, clock } = services;
  const client = await clients.require(query.client_id);
  const callback = { redirect_uri: requireRedirect(client, query.redirect_uri), state: query.state };
  if (Buffer.byteLength(JSON.stringify(query.state ?? "")) > MAX_STATE_BYTES) {
    throw new OAuthError("invalid_request", `state may be at most ${MAX_STATE_BYTES} bytes.`);
  }
  try {
    const code_challenge = requireChallenge(query);
    checkResource(settings, query.resource);
    const ticket = { ...callback, client_id: client.id, code_challenge, expires_at: clock() + TIME_TO_CONSENT_MS };
    return `/consent?request=${sealer.seal(JSON.stringify(ticket))}`;
  } catch (error) {
    if (error instanceof OAuthError) return callbackUrl(settings, callback, error.fields);
    throw error;
  }
}

function unseal({ sealer }: Services, sealed: string) {
  try {
    return Ticket.parse(JSON.parse(sealer.unseal(sealed)));
  } catch {
    return undefined;
  }
}

export async function resumeAuthorization(services: Services, clients: Clients, sealed = ""): Promise<Authorization> {
  const ticket = unseal(services, sealed);
  if (!ticket || ticket.expires_at <= services.clock()) {
    throw new OAuthError("invalid_request", "This page has expired. Go back to the app and choose Connect again.");
  }
  const client = await clients.require(ticket.client_id);
  requireRedirect(client, ticket.redirect_uri);
  return { ...ticket, client };
}
