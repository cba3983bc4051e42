import { commandLineCredential } from "#bus/members";
import { asBusError, type Credential, splitRoute } from "#kernel";
import type { Runtime } from "#runtime";
import { clientAddress, type Http, type HttpContext, jsonResponse } from "#surfaces/http";
import { argumentsOf } from "#surfaces/rest";
import { requireAdminSecret } from "./secret.ts";

export { requireAdminSecret };

/** What connecting an agent takes, and no more: a password link, say, would let the secret's holder decide reviews. */
const OFFERED = new Set(["enrol_agent", "describe_setup", "create_pairing_code", "create_key", "revoke_key"]);

/** For `connect --url`. Each operation keeps its own route, under /api/admin. */
export function mountAdmin(http: Http, { dispatcher, services }: Runtime): void {
  async function call(c: HttpContext, name: string) {
    const origin = { surface: "admin", from: clientAddress(c, services.settings) };
    await requireAdminSecret(c, services).catch((error) => {
      services.log.info({ ...origin, operation: name, outcome: asBusError(error).code }, "call");
      throw error;
    });
    const credential = (await commandLineCredential(services)) as Credential;
    return dispatcher.call({ ...origin, name, credential, input: await argumentsOf(c) });
  }

  http.get("/api/admin/agents", async (c) => {
    const { agents } = await call(c, "list_agents");
    return jsonResponse({ public_url: services.settings.PUBLIC_URL, agents });
  });

  for (const { name, http: route } of dispatcher.operations.filter((operation) => OFFERED.has(operation.name))) {
    const { method, path } = splitRoute(route);
    http.on(method, `/api/admin${path}`, async (c) => {
      const result = await call(c, name);
      return jsonResponse(name === "create_key" ? { ...result, key: result.token } : result);
    });
  }
}
