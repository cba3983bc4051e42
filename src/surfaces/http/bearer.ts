import { type Credential, unauthorized } from "#kernel";
import type { HttpContext } from "./context.ts";

export interface Authenticate {
  credentialOf(token: string): Promise<Credential | undefined>;
  /** The parameters of a 401, from which a client without a token can learn how to get one. */
  challenge?: string | undefined;
}

export const bearerToken = (c: HttpContext) => /^Bearer +(\S+) *$/i.exec(c.req.header("authorization") ?? "")?.[1];

export async function requireBearer(
  c: HttpContext,
  { credentialOf, challenge = 'realm="agent-bus"' }: Authenticate,
): Promise<Credential> {
  const token = bearerToken(c);
  const credential = token && (await credentialOf(token));
  if (credential) return credential;

  c.header("www-authenticate", `Bearer ${challenge}${token ? ', error="invalid_token"' : ""}`);
  throw unauthorized(
    token
      ? "That key or token is not valid; it may have been revoked. Get a new one with `agent-bus connect NAME`."
      : "Send a key in the header `Authorization: Bearer ab_...`. `agent-bus register --name NAME` makes one.",
  );
}
