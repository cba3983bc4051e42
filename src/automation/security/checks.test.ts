import { expect, test } from "vitest";
import { DAY, TOOLSETS } from "#kernel";
import {
  EMAIL,
  fakeNetwork,
  outsideMcpServer,
  registeredClient,
  startAssistant,
  startBus,
  startBusWithEmail,
  startOAuthBus,
  WEBHOOK,
} from "#test";
import { startBusWithGitHub } from "../../../test/support/github.ts";
import { startBusWithSlack } from "../../../test/support/slack.ts";
import { plainHttp } from "./checks/network.ts";

/** Scans, and gives the severity of each open finding of these checks, by its title. */
async function found(bus, ...checks) {
  const findings = [];
  expect((await bus.admin("run_security_scan")).scan.status).toBe("done");
  for (let offset = 0; offset !== undefined; ) {
    const page = await bus.admin("list_security_findings", { offset });
    findings.push(...page.findings);
    offset = page.next_offset;
  }
  const chosen = findings.filter(({ key }) => checks.includes(key.split(":")[0]));
  return Object.fromEntries(chosen.map(({ title, severity }) => [title, severity]));
}

test("keys that are unused or act as several, and a lone administrator", async () => {
  const bus = await startBus();
  await bus.admin("create_key", { name: "both", agent: "codex", allow: ["claude"] });
  const checks = ["unused_key", "shared_key", "lone_administrator"];
  await bus.advance(89 * DAY);
  await bus.codex.call("whoami");
  expect(await found(bus, ...checks)).toEqual({
    "The key both acts as 2 members": "medium",
    "owner is the only administrator": "low",
  });

  await bus.admin("revoke_key", { name: "both" });
  await bus.addPerson("dana", { isAdmin: true });
  await bus.advance(2 * DAY);

  expect(await found(bus, ...checks)).toEqual({ "The key claude has not been used for 90 days": "medium" });
});

test("an OAuth connection that is not used", async () => {
  const bus = await startOAuthBus();
  const client = await registeredClient(bus);
  await client.connect("dot");
  const tokens = await client.connect("duet");
  await bus.advance(31 * DAY);
  await client.refresh(tokens);

  expect(await found(bus, "unused_grant")).toEqual({
    "An OAuth connection of dot has not been used for 30 days": "medium",
  });
});

test.each([
  ["127.0.0.1", "http://127.0.0.1:43123", []],
  ["::1", "https://bus.example.com", []],
  ["0.0.0.0", "https://bus.example.com", ["low"]],
  ["0.0.0.0", "http://bus.example.com", ["high"]],
  ["127.0.0.1", "http://bus.example.com", ["high"]],
])("listening on %s as %s", async (HOST, PUBLIC_URL, severities) => {
  expect((await plainHttp({ settings: { HOST, PUBLIC_URL } })).map(({ severity }) => severity)).toEqual(severities);
});

test("calls over plain HTTP, of which a finding shows the host alone", async () => {
  const settings = {
    LLM_BASE_URL: "http://llm.example.com/v1",
    LLM_MODEL: "any",
    OUTBOUND_ALLOW_HOSTS: "wiki.example.com",
  };
  const network = fakeNetwork();
  const bus = await startBus({ settings, network });
  const tool = (name, url) => bus.owner.call("create_http_tool", { name, description: name, url });
  await tool("plain", "http://api.example.com/?key=s3cr3t");
  await tool("safe", "https://api.example.com/");
  await tool("local", "http://localhost:8080/");
  await bus.admin("set_waker", { name: "claude", kind: "webhook", options: WEBHOOK });

  expect(await found(bus, "plain_http_call", "private_host")).toEqual({
    "A model is called over plain HTTP, at llm.example.com": "medium",
    "The tool plain is called over plain HTTP, at api.example.com": "medium",
    "Tools may call wiki.example.com, even at a private address": "low",
  });
  expect(JSON.stringify(await bus.owner.call("list_security_findings"))).not.toContain("s3cr3t");
  // The model is asked for the scan's summary.
  expect(network.requests.filter(({ url }) => !url.startsWith(settings.LLM_BASE_URL))).toEqual([]);
});

test("outside tools that do not ask first", async () => {
  const bus = await startBus();
  const { owner } = bus;
  const save = (name, body) =>
    owner.call("save_function", { name, description: name, source: `function handler() { ${body} }` });
  await save("pure", "return 1");
  await save("fetching", "return fetch('https://example.com')");
  await owner.call("save_mcp_server", { label: "calc", url: (await outsideMcpServer()).url });
  expect(await found(bus, "outside_tool", "mcp_server")).toEqual({
    "http_request reaches outside without asking first": "medium",
    "fetching reaches outside without asking first": "low",
    "The MCP server calc is called without asking first": "medium",
  });

  await owner.call("set_tool_policy", { name: "http_request", policy: "ask" });
  await owner.call("set_tool_policy", { name: "fetching", policy: "off" });
  await owner.call("save_mcp_server", { label: "calc", policy: "ask" });

  expect(await found(bus, "outside_tool", "mcp_server")).toEqual({ "The MCP server calc is connected": "low" });
});

test("shared secrets count only while agents can read them", async () => {
  const bus = await startBus();
  await bus.owner.call("save_secret", {
    name: "deploy",
    value: "s3cr3t",
    hosts: ["example.com"],
    visibility: "workspace",
  });
  await bus.owner.call("save_secret", { name: "mine", value: "s3cr3t", hosts: ["example.com"], visibility: "private" });
  for (const [policy, severities] of [
    ["off", []],
    ["ask", ["low"]],
    ["on", ["high"]],
  ]) {
    await bus.owner.call("set_tool_policy", { name: "get_secret", policy });
    expect(Object.values(await found(bus, "readable_secrets"))).toEqual(severities);
  }
  expect(await found(bus, "readable_secrets")).toHaveProperty(["Agents can read 1 shared secret"]);
});

test("webhooks without a secret, triggers that allow tools, and a missing guardrail", async () => {
  const bus = await startAssistant();
  const { owner } = bus;
  const agent = (action_config) => ({ action_type: "run_agent", action_config });
  await owner.call("create_webhook", { name: "bare", ...agent({}) });
  await owner.call("create_webhook", {
    name: "signed",
    auth: "github",
    ...agent({ allow_tools: true, tools: ["search"] }),
  });
  await owner.call("create_listener", { name: "mail", event_type: "todo.created", ...agent({ allow_tools: true }) });
  await owner.call("create_schedule", { name: "daily", interval_minutes: 1440, ...agent({ allow_tools: true }) });
  const wide = await owner.call("create_webhook", { name: "wide", ...agent({ allow_tools: true }) });
  await owner.call("save_guardrail", { name: "prompt-injection", action: "flag" });
  const checks = ["open_webhook", "outsider_tools", "missing_guardrail"];
  const lesser = {
    "The webhook “bare” has no secret": "medium",
    "“signed” gives tools to an agent that reads outside text": "medium",
    "“mail” gives tools to an agent that reads outside text": "medium",
  };
  expect(await found(bus, ...checks)).toEqual({
    ...lesser,
    "The webhook “wide” has no secret": "high",
    "“wide” gives tools to an agent that reads outside text": "high",
    "No guardrail blocks text from outside": "high",
  });

  await owner.call("update_automation", { id: wide.id, enabled: false });
  await owner.call("delete_guardrail", { name: "prompt-injection" });

  expect(await found(bus, ...checks)).toEqual(lesser);
});

test("a Slack channel that an agent answers in", async () => {
  const bus = await startBusWithSlack();
  await bus.bind({ mode: "ambient" });
  expect(Object.entries(await found(bus, "slack_binding"))).toEqual([
    [expect.stringContaining("every message"), "medium"],
  ]);
  expect(await found(bus, "outside_tool")).toHaveProperty(["send_slack_message reaches outside without asking first"]);
});

test("a GitHub token with which tools could pass the second gate", async () => {
  const bus = await startBusWithGitHub();
  const severities = async () => Object.values(await found(bus, "merge_token"));
  expect(await severities()).toEqual([]);
  await bus.owner.call("save_secret", { name: "github_pat", hosts: [bus.github.api_url], visibility: "workspace" });
  expect(await severities()).toEqual(["high"]);
});

test("email without an allow-list", async () => {
  const bus = await startBusWithEmail();
  expect(await found(bus, "email_to_anyone")).toEqual({ "Agents can send email to anyone": "high" });
  await bus.owner.call("set_email_settings", { provider: "postmark", ...EMAIL, allowed: ["@example.com"] });
  expect(await found(bus, "email_to_anyone", "outside_tool")).toEqual({
    "http_request reaches outside without asking first": "medium",
    "send_email reaches outside without asking first": "low",
  });
});

test("what strangers can read and write", async () => {
  const bus = await startBus({ toolsets: [...TOOLSETS] });
  const { owner } = bus;
  const share = (visibility) =>
    owner.call("create_artifact", { title: "Notes", type: "text", content: "Hello", visibility });
  for (const visibility of ["public", "unlisted", "workspace"]) await share(visibility);
  await owner.call("set_artifact_password", { id: (await share("unlisted")).id, password: "a long password" });
  await owner.call("delete_artifact", { id: (await share("public")).id });
  const { id } = await owner.call("create_table", { name: "Leads", columns: [{ name: "note" }] });
  await owner.call("create_table_form", { id, fields: [{ column: "note" }] });

  expect(await found(bus, "shared_artifacts", "public_forms")).toEqual({
    "2 artifacts can be read without signing in": "low",
    "Strangers can add rows through 1 form": "low",
  });
});
