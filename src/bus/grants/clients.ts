import { wellFormed } from "#kernel";
import type { Services } from "#runtime";
import { documentFinder } from "./documents.ts";
import { type Fields, OAuthError } from "./errors.ts";
import { whyClientIsRetired } from "./policy.ts";
import { findClient } from "./static-clients.ts";
import type { ClientRow } from "./store.ts";

const JWT_BEARER = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";

const refusal = (description: string) => new OAuthError("invalid_client", description);

export interface Clients {
  /** A client of any kind that today's settings allow. */
  require(id: string | undefined): Promise<ClientRow>;
  /** The client that sent this form to the token or revocation endpoint. */
  authenticate(form: Fields): Promise<ClientRow>;
}

/** One for each server: it holds what was lately fetched. */
export function createClients(services: Services): Clients {
  const findDocument = documentFinder(services);
  const loadAssertions = async () => (await import("./assertions.ts")).assertionChecker(services);
  let assertions: ReturnType<typeof loadAssertions> | undefined;

  async function requireClient(id: string | undefined) {
    if (id === undefined) throw refusal("client_id is required.");
    const client = id.includes("://") ? await findDocument(id) : await findClient(services.db, wellFormed(id));
    if (!client) throw refusal("No client has that client_id. Remove the connector and add it again.");
    const retired = whyClientIsRetired(services.settings, client);
    if (retired) throw refusal(`This client may not connect: ${retired}.`);
    return client;
  }

  async function withoutAssertion({ client_id }: Fields) {
    const client = await requireClient(client_id);
    if (client.is_public) return client;
    throw refusal("This client's document asks for private_key_jwt, so it must send a client_assertion.");
  }

  async function withAssertion({ client_id, client_assertion_type }: Fields, assertion: string) {
    if (client_assertion_type !== JWT_BEARER) throw refusal(`client_assertion_type must be ${JWT_BEARER}.`);
    assertions ??= loadAssertions();
    const { claimant, spend } = await assertions;
    const client = await requireClient(client_id ?? claimant(assertion));
    await spend(client, assertion);
    return client;
  }

  return {
    require: requireClient,
    async authenticate(form) {
      const assertion = form.client_assertion;
      const client = await (assertion ? withAssertion(form, assertion) : withoutAssertion(form));
      services.log.info({ client: client.id, method: assertion ? "private_key_jwt" : "none" }, "oauth client");
      return client;
    },
  };
}
