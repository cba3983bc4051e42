import { authenticateToken, isAccessToken, SCOPE, whyOAuthIsClosed } from "#bus/grants";
import { authenticateKey } from "#bus/members";
import type { Services } from "#runtime";
import type { Authenticate } from "#surfaces/http";
import { RESOURCE_METADATA_PATH } from "./discovery.ts";

/** Keys always, and access tokens while OAuth is open. The prefix decides, so neither pays for the other's query. */
export function bearerAuthentication(services: Services): Authenticate {
  if (whyOAuthIsClosed(services.settings)) return { credentialOf: (token) => authenticateKey(services, token) };
  return {
    credentialOf: (token) => (isAccessToken(token) ? authenticateToken : authenticateKey)(services, token),
    challenge: `resource_metadata="${services.settings.PUBLIC_URL}${RESOURCE_METADATA_PATH}", scope="${SCOPE}"`,
  };
}
