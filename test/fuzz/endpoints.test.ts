import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  CHATGPT,
  CHATGPT_KEYS,
  CLAUDE_CALLBACK,
  LONG,
  mcpRequest,
  newWebhookSecret,
  pairingCode,
  registeredClient,
  report,
  scaled,
  signingKey,
  startBus,
  vendorSites,
} from "#test";
import { expectUnharmed, fuzz } from "./judge.ts";
import { junk, mangled, spoilt, text } from "./values.ts";

const ENGINES = process.env.TEST_DATABASE_URL ? ["sqlite", "postgres"] : ["sqlite"];
const JSON_TYPE = { "content-type": "application/json" };
const FORM_TYPE = { "content-type": "application/x-www-form-urlencoded" };

const headerValue = fc.oneof(
  fc.constantFrom("", "*/*", "text/plain", "Bearer", "null", "=?base64?!?=", "2024-11-05"),
  fc.string(),
);
const withoutGaps = (fields) => Object.entries(fields).filter(([, value]) => value !== undefined);
const asForm = (fields) => String(new URLSearchParams(withoutGaps(fields)));
const field = fc.option(
  text.filter(({ length }) => length < 4500),
  { nil: undefined },
);

/** A right request with its body or one header spoilt. */
const variants = (path, headers, right, bodies) =>
  fc
    .oneof(
      { weight: 5, arbitrary: bodies.map((body) => ({ headers, body })) },
      { weight: 1, arbitrary: mangled(right).map((body) => ({ headers, body })) },
      { weight: 1, arbitrary: spoilt(headers, headerValue).map((changed) => ({ headers: changed, body: right })) },
    )
    .map((request) => ({ method: "POST", path, ...request }));

function json(path, headers, right) {
  const values = fc.oneof({ weight: 6, arbitrary: spoilt(right) }, junk, fc.array(spoilt(right), { maxLength: 2 }));
  return variants(
    path,
    { ...JSON_TYPE, ...headers },
    JSON.stringify(right),
    values.map((value) => JSON.stringify(value)),
  );
}

const form = (path, right, headers) =>
  variants(path, { ...FORM_TYPE, ...headers }, asForm(right), spoilt(right, field).map(asForm));

const query = (path, right) =>
  spoilt(right, field)
    .map((fields) => ({ method: "GET", path: `${path}?${asForm(fields)}` }))
    .filter((request) => request.path.length < 15_000);

const SURFACES = {
  MCP({ codex }) {
    const authorization = `Bearer ${codex.token}`;
    const delivery = { mode: "webhook", url: "https://hooks.example.com/in", secret: newWebhookSecret() };
    const methods = {
      initialize: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "fuzzer", version: "1" } },
      "server/discover": {},
      ping: {},
      "notifications/cancelled": { requestId: 1 },
      "tools/list": { cursor: "a" },
      "tools/call": { name: "send_message", arguments: { to: "claude", text: "hello" } },
      "prompts/get": { name: "check_mail", arguments: {} },
      "subscriptions/listen": { notifications: { toolsListChanged: true } },
      "events/list": {},
      "events/subscribe": { name: "relay.request.created", arguments: {}, delivery, ttlMs: 60_000 },
      "events/unsubscribe": { name: "relay.request.created", arguments: {}, delivery },
    };
    return Object.entries(methods).flatMap(([method, params]) => {
      const { headers, body } = mcpRequest(method, params);
      return [json("/mcp", { ...headers, authorization }, body), json("/mcp", { authorization }, { ...body, params })];
    });
  },

  async OAuth(bus, sites) {
    await bus.admin("enrol_agent", { name: "duet", type: "duet" });
    const client = await registeredClient(bus);
    const [{ id: client_id }, { refresh_token }] = [client, await client.connect("duet")];
    const request = (await client.authorize()).location.searchParams.get("request");
    const key = await signingKey(bus);
    sites.pages[CHATGPT_KEYS] = { keys: [key.jwk] };
    const metadata = { client_name: "a", grant_types: ["authorization_code"], token_endpoint_auth_method: "none" };
    const redemption = {
      code: await client.code("duet"),
      code_verifier: "v".repeat(43),
      redirect_uri: CLAUDE_CALLBACK,
    };
    const refresh = { grant_type: "refresh_token", refresh_token, resource: `${bus.url}/mcp`, scope: "bus" };
    const asked = Object.fromEntries(new URL(client.authorizeUrl({ resource: `${bus.url}/mcp` })).searchParams);
    return [
      json("/register", {}, { redirect_uris: [CLAUDE_CALLBACK], ...metadata }),
      query("/authorize", asked),
      query("/authorize", { ...asked, client_id: CHATGPT }),
      query("/consent", { request }),
      form("/consent", { request, code: await pairingCode(bus) }, { origin: bus.url, "x-forwarded-for": "192.0.2.1" }),
      form("/consent", { request, agent: "duet" }, { origin: bus.url, cookie: bus.owner.cookie }),
      form("/token", { client_id, grant_type: "authorization_code", ...redemption }),
      form("/token", { client_id, ...refresh }),
      form("/token", { client_id: CHATGPT, ...refresh, ...(await key.assertion()) }),
      form("/revoke", { client_id, token: "unknown", token_type_hint: "access_token" }),
    ];
  },

  async A2A({ codex }) {
    const { message_id: id, thread_id: contextId } = await codex.call("send_message", { to: "claude", text: "hello" });
    const message = { messageId: "m1", role: "ROLE_USER", contextId, parts: [{ text: "hello" }], metadata: { a: 1 } };
    const methods = {
      SendMessage: { message, configuration: { returnImmediately: true, historyLength: 1 } },
      SendStreamingMessage: { message },
      GetTask: { id, historyLength: 1 },
      ListTasks: { contextId, pageSize: 5, pageToken: "" },
      CancelTask: { id },
      SubscribeToTask: { id },
    };
    const headers = { authorization: `Bearer ${codex.token}`, "a2a-version": "1.0" };
    return Object.entries(methods).map(([method, params]) =>
      json("/a2a/claude/", headers, { jsonrpc: "2.0", id: 1, method, params }),
    );
  },

  "sign-in": ({ url }) => [
    json("/chat/api/login", { origin: url, cookie: "a=b" }, { name: "owner", password: "a wrong password" }),
    json("/chat/api/setup", { origin: url }, { token: "unknown", password: "a new password" }),
  ],
};

describe.each(ENGINES)("on %s", (engine) => {
  test.each(Object.keys(SURFACES))(
    "no malformed request makes %s fail on our side, hang or leak",
    LONG,
    async (name) => {
      // The vendors' sites are stand-ins, so whatever URL the fuzzer makes up, nothing is resolved or sent.
      const sites = vendorSites();
      const bus = await startBus({ engine, network: sites, settings: { WAIT_MAX_SECONDS: 1 } });
      const count = name === "sign-in" ? scaled(6, 200) : scaled(60, 3000);
      const requests = fc.oneof(...(await SURFACES[name](bus, sites)));
      const { findings, accepted } = await fuzz(bus, requests, {
        count,
        secrets: [bus.claude.token, bus.env.AGENT_BUS_DATA_DIR],
      });

      const faults = new Set(bus.log.flatMap(({ level, err }) => (level === "error" ? [err] : [])));
      expect([...findings.slice(0, 10), ...faults]).toEqual([]);
      await expectUnharmed(bus);
      report(`${count} requests to ${name} on ${engine}, ${accepted} of them accepted`);
    },
  );
});
