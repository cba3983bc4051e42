import { z } from "zod";
import { HOUR, newId, SECOND, SERVER } from "#kernel";
import type { Services } from "#runtime";
import { firstProblem, OAuthError } from "./errors.ts";
import { ClientMetadata } from "./metadata.ts";
import { GRANT_TYPES, SCOPE, whyRedirectsAreRefused } from "./policy.ts";
import { publicClient, saveClient } from "./store.ts";

const PER_HOUR = 20;

const Registration = ClientMetadata.extend({
  token_endpoint_auth_method: z.literal("none", "must be none: this server gives out no client secrets").nullish(),
});

/** Dynamic client registration (RFC 7591). Anyone may register; only a consent gives access. */
export async function registerClient({ settings, write }: Services, body: unknown) {
  const { data: metadata, error } = Registration.safeParse(body);
  if (error) {
    const code = error.issues[0]?.path[0] === "redirect_uris" ? "invalid_redirect_uri" : "invalid_client_metadata";
    throw new OAuthError(code, `The registration was refused: ${firstProblem(error)}.`);
  }
  const { redirect_uris, client_name } = metadata;
  const refused = whyRedirectsAreRefused(settings, redirect_uris);
  if (refused) throw new OAuthError("invalid_redirect_uri", `The registration was refused: ${refused}.`);

  return write(SERVER, async ({ db, now }) => {
    const recent = await db
      .selectFrom("oauth_clients")
      .select("updated_at")
      .where("kind", "=", "registered")
      .where("updated_at", ">", now - HOUR)
      .orderBy("updated_at")
      .execute();
    const oldest = recent.at(-PER_HOUR);
    if (oldest) {
      const retryAfterSeconds = Math.ceil((oldest.updated_at + HOUR - now) / SECOND);
      const description = `At most ${PER_HOUR} clients may register in an hour. Try again in ${retryAfterSeconds} s, or use a static client.`;
      throw new OAuthError("too_many_requests", description, { retryAfterSeconds });
    }
    const id = newId("cli");
    await saveClient(db, { ...publicClient(id, "registered", redirect_uris, now), name: client_name });
    return {
      client_id: id,
      client_id_issued_at: Math.floor(now / SECOND),
      client_name: client_name ?? undefined,
      redirect_uris,
      token_endpoint_auth_method: "none",
      grant_types: GRANT_TYPES,
      response_types: ["code"],
      scope: SCOPE,
    };
  });
}
