import { hash, randomBytes } from "node:crypto";
import type { Caller } from "#app";

// What a vendor's platform and its user do to reach the bus, over real HTTP.

const REVISION = "2026-07-28";
const _meta = { "io.modelcontextprotocol/protocolVersion": REVISION, "io.modelcontextprotocol/clientCapabilities": {} };

export interface Connection {
  rpc(method: string, params: { name: string } & Record<string, unknown>): Promise<unknown>;
  call: Caller;
}

async function post(url: string, body: URLSearchParams | string, headers?: Record<string, string>) {
  const response = await fetch(url, { method: "POST", body, headers, redirect: "manual" });
  if (response.status >= 400) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response;
}

const jsonOf = async <Body>(response: Promise<Response>) => (await (await response).json()) as Body;

const redirectField = (response: Response, name: string) =>
  new URL(response.headers.get("location") ?? "", response.url).searchParams.get(name) ?? "";

/** Registers a client, types the pairing code on the consent page, and returns the tokens. */
export async function pair(url: string, client_name: string, redirect_uri: string, pairingCode: string) {
  const metadata = JSON.stringify({ client_name, redirect_uris: [redirect_uri] });
  const { client_id } = await jsonOf<{ client_id: string }>(post(`${url}/register`, metadata));
  const code_verifier = randomBytes(32).toString("base64url");
  const query = new URLSearchParams({
    client_id,
    response_type: "code",
    code_challenge: hash("sha256", code_verifier, "base64url"),
    code_challenge_method: "S256",
  });
  const request = redirectField(await fetch(`${url}/authorize?${query}`, { redirect: "manual" }), "request");
  const consent = await post(`${url}/consent`, new URLSearchParams({ request, code: pairingCode }), { origin: url });

  const exchange = (grant: Record<string, string>) =>
    jsonOf<{ access_token: string; refresh_token: string; expires_in: number }>(
      post(`${url}/token`, new URLSearchParams({ client_id, ...grant })),
    );
  let tokens = await exchange({
    grant_type: "authorization_code",
    code: redirectField(consent, "code"),
    code_verifier,
  });
  let issuedAt = Date.now();

  return async function accessToken() {
    if (Date.now() - issuedAt > (tokens.expires_in * 1000) / 2) {
      tokens = await exchange({ grant_type: "refresh_token", refresh_token: tokens.refresh_token });
      issuedAt = Date.now();
    }
    return tokens.access_token;
  };
}

export function connect(url: string, bearer: () => Promise<string> | string): Connection {
  const rpc: Connection["rpc"] = async (method, params) => {
    const headers = {
      authorization: `Bearer ${await bearer()}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": REVISION,
      "mcp-method": method,
      "mcp-name": params.name,
    };
    const message = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } });
    const { result, error } = await jsonOf<{ result?: unknown; error?: Error }>(post(`${url}/mcp`, message, headers));
    if (error) throw new Error(error.message);
    return result;
  };
  return {
    rpc,
    async call(name, input) {
      const result = await rpc("tools/call", { name, arguments: input });
      const { isError, structuredContent } = result as { isError?: boolean; structuredContent: { detail?: string } };
      if (isError) throw new Error(structuredContent.detail);
      return structuredContent as never;
    },
  };
}
