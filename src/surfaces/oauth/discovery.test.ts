import { expect, test } from "vitest";
import { CHATGPT, holderOf, oauthClient, register, registeredClient, startOAuthBus } from "#test";

const read = async (url) => (await fetch(url)).json();

test("a client without a token is led from the 401 to both discovery documents", async () => {
  const bus = await startOAuthBus({ PUBLIC_URL: "https://Bus.Example:443/" });
  const challenge =
    'Bearer resource_metadata="https://bus.example/.well-known/oauth-protected-resource/mcp", scope="bus"';
  for (const path of ["/mcp", "/api/send", "/a2a/codex"]) {
    const bare = await fetch(bus.url + path, { method: "POST" });
    expect([bare.status, bare.headers.get("www-authenticate")]).toEqual([401, challenge]);
  }
  const wrong = await bus.withToken("abo_unknown").send("POST", "/mcp", {});
  expect(wrong.headers.get("www-authenticate")).toBe(`${challenge}, error="invalid_token"`);

  for (const path of ["oauth-protected-resource", "oauth-protected-resource/mcp"]) {
    expect(await read(`${bus.url}/.well-known/${path}`)).toMatchObject({
      resource: "https://bus.example/mcp",
      authorization_servers: ["https://bus.example"],
    });
  }
  for (const path of ["oauth-authorization-server", "openid-configuration"]) {
    expect(await read(`${bus.url}/.well-known/${path}`)).toMatchObject({
      issuer: "https://bus.example",
      registration_endpoint: "https://bus.example/register",
      code_challenge_methods_supported: ["S256"],
      client_id_metadata_document_supported: true,
      token_endpoint_auth_methods_supported: ["none", "private_key_jwt"],
      token_endpoint_auth_signing_alg_values_supported: ["RS256", "ES256"],
    });
  }
});

test.each([
  [{ OAUTH_ENABLED: "false" }, "OAUTH_ENABLED"],
  [{ PUBLIC_URL: "http://bus.example" }, "HTTPS"],
])("with %o OAuth is closed and says why, and keys still work", async (settings, reason) => {
  const bus = await startOAuthBus();
  const tokens = await (await registeredClient(bus)).connect("duet");
  await bus.restart(settings);

  for (const path of ["/.well-known/oauth-authorization-server", "/authorize", "/consent", "/token", "/register"]) {
    expect(await read(bus.url + path)).toEqual({ error: "not_found", detail: expect.stringContaining(reason) });
  }
  await expect(bus.admin("create_pairing_code", { agent: "duet" })).rejects.toMatchObject({ code: "unavailable" });
  expect((await fetch(`${bus.url}/api/whoami`)).headers.get("www-authenticate")).toBe('Bearer realm="agent-bus"');
  expect(await holderOf(bus, tokens)).toBe("unauthorized");
  expect(await bus.codex.outcome("whoami")).toBe("ok");
});

test("without dynamic clients nothing registers or is fetched, and only static grants work", async () => {
  const bus = await startOAuthBus();
  const dynamic = await (await registeredClient(bus)).connect("duet");
  const fixed = await oauthClient(bus, "agent-bus").connect("duet");
  await bus.restart({ OAUTH_DYNAMIC_CLIENTS: "false" });

  const metadata = await read(`${bus.url}/.well-known/oauth-authorization-server`);
  expect(metadata.token_endpoint_auth_methods_supported).toEqual(["none"]);
  expect(metadata).not.toHaveProperty("registration_endpoint");
  expect(metadata).not.toHaveProperty("client_id_metadata_document_supported");
  expect(await register(bus, { redirect_uris: ["http://localhost/callback"] })).toMatchObject({ status: 404 });
  expect(await oauthClient(bus, CHATGPT).authorize()).toMatchObject({ status: 400, error: "invalid_client" });
  expect(bus.sites.fetched).toEqual([]);
  expect([await holderOf(bus, dynamic), await holderOf(bus, fixed)]).toEqual(["unauthorized", "duet"]);
});
