import { z } from "zod";
import { preview, wellFormed } from "#kernel";
import { isRedirectUri, REDIRECT_RULE } from "./policy.ts";

const REDIRECT_COUNT = "must list 1 to 10 URLs";

export const RedirectUri = z.string(REDIRECT_RULE).trim().refine(isRedirectUri, REDIRECT_RULE);

const including = (value: string) =>
  z
    .array(z.unknown(), "must be a list")
    .refine((values) => values.includes(value), `must include ${value}`)
    .nullish();

/** What a client says of itself, in a registration or a document. Grants that we do not offer are ignored. */
export const ClientMetadata = z.object(
  {
    redirect_uris: z.array(RedirectUri, REDIRECT_COUNT).min(1, REDIRECT_COUNT).max(10, REDIRECT_COUNT),
    // Without control and direction marks, by which a name could rearrange the consent page's words.
    client_name: z
      .string("must be text")
      .nullish()
      .transform((name) => preview(wellFormed(name ?? "").replace(/[\p{Cc}\p{Bidi_Control}]/gu, " "), 60) || null),
    grant_types: including("authorization_code"),
    response_types: including("code"),
  },
  "must be a JSON object",
);
