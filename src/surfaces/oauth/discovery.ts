import { GRANT_TYPES, resourceOf, SCOPE, SIGNING_ALGORITHMS } from "#bus/grants";
import type { Settings } from "#kernel";
import type { Http } from "#surfaces/http";

/** A strict client uses a document only if its path ends in that of the resource it names (RFC 9728, 3.3). */
export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource/mcp";

const RESOURCE_PATHS = [RESOURCE_METADATA_PATH, "/.well-known/oauth-protected-resource"];
// ChatGPT has been seen to stall until the OpenID path answers.
const SERVER_PATHS = ["/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"];

export const DISCOVERY_PATHS = [...RESOURCE_PATHS, ...SERVER_PATHS];

/** RFC 9728. */
const describeResource = (settings: Settings) => ({
  resource: resourceOf(settings),
  resource_name: "agent-bus",
  authorization_servers: [settings.PUBLIC_URL],
  scopes_supported: [SCOPE],
  bearer_methods_supported: ["header"],
});

/** RFC 8414. */
function describeServer({ PUBLIC_URL, OAUTH_DYNAMIC_CLIENTS }: Settings) {
  const methods = OAUTH_DYNAMIC_CLIENTS ? ["none", "private_key_jwt"] : ["none"];
  return {
    issuer: PUBLIC_URL,
    authorization_endpoint: `${PUBLIC_URL}/authorize`,
    token_endpoint: `${PUBLIC_URL}/token`,
    revocation_endpoint: `${PUBLIC_URL}/revoke`,
    scopes_supported: [SCOPE],
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ["S256"],
    authorization_response_iss_parameter_supported: true,
    token_endpoint_auth_methods_supported: methods,
    revocation_endpoint_auth_methods_supported: methods,
    ...(OAUTH_DYNAMIC_CLIENTS && {
      registration_endpoint: `${PUBLIC_URL}/register`,
      client_id_metadata_document_supported: true,
      token_endpoint_auth_signing_alg_values_supported: SIGNING_ALGORITHMS,
      revocation_endpoint_auth_signing_alg_values_supported: SIGNING_ALGORITHMS,
    }),
  };
}

export function mountDiscovery(http: Http, settings: Settings): void {
  http.on("GET", RESOURCE_PATHS, (c) => c.json(describeResource(settings)));
  http.on("GET", SERVER_PATHS, (c) => c.json(describeServer(settings)));
}
