import { createClients, whyOAuthIsClosed } from "#bus/grants";
import { notFound } from "#kernel";
import type { Services } from "#runtime";
import type { Http } from "#surfaces/http";
import { mountConsent } from "./consent.ts";
import { DISCOVERY_PATHS, mountDiscovery } from "./discovery.ts";
import { mountEndpoints } from "./endpoints.ts";

export { bearerAuthentication } from "./bearer.ts";

const PATHS = [...DISCOVERY_PATHS, "/register", "/authorize", "/consent", "/token", "/revoke"];

/** The authorization server, by which a client that cannot hold a key gets a token. */
export function mountOAuth(http: Http, services: Services): void {
  const closed = whyOAuthIsClosed(services.settings);
  if (closed) {
    http.on(["GET", "POST"], PATHS, () => Promise.reject(notFound(closed)));
    return;
  }
  const clients = createClients(services);
  mountDiscovery(http, services.settings);
  mountConsent(http, services, clients);
  mountEndpoints(http, services, clients);
}
