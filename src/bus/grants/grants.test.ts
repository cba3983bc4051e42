import { expect, test } from "vitest";
import { DAY } from "#kernel";
import { CLAUDE_CALLBACK, CODEX, holderOf, oauthClient, pairingCode, registeredClient, startOAuthBus } from "#test";

const allowedTo = async (bus, { access_token }) => (await bus.withToken(access_token).call("whoami")).allowed_agents;

test("grants are listed once they are redeemed, and revoking one leaves the others", async () => {
  const bus = await startOAuthBus();
  const client = await registeredClient(bus, CLAUDE_CALLBACK, { client_name: "Claude" });
  const [duet, dot] = [await client.connect("duet"), await client.connect("dot")];
  await client.code("duet");

  const { grants } = await bus.owner.call("list_grants", { agent: "duet" });
  expect(grants).toMatchObject([{ agent: "duet", client_name: "Claude", redirect_host: "claude.ai", suspended: null }]);
  await bus.owner.call("revoke_grant", { id: grants[0].id });
  expect([await holderOf(bus, duet), await holderOf(bus, dot)]).toEqual(["unauthorized", "dot"]);
  expect(await client.refresh(duet)).toMatchObject({ error: "invalid_grant" });
  expect(await bus.owner.outcome("revoke_grant", { id: grants[0].id })).toBe("not_found");
});

test("a registered client is forgotten after a week, unless it has ever connected", async () => {
  const bus = await startOAuthBus();
  const [unused, signedOut] = [await registeredClient(bus), await registeredClient(bus)];
  await signedOut.revoke((await signedOut.connect()).access_token);

  await bus.advance(6 * DAY);
  expect(await unused.authorize()).toMatchObject({ status: 302 });
  await bus.advance(2 * DAY);
  expect(await unused.authorize()).toMatchObject({ status: 400, error: "invalid_client" });
  expect(await holderOf(bus, await signedOut.connect())).toBe("duet");
});

test("an error's description has only the characters that OAuth allows", async () => {
  const bus = await startOAuthBus();
  const body = new URLSearchParams({ client_id: 'https://é.example/"\\' });
  const { error_description } = await (await fetch(`${bus.url}/token`, { method: "POST", body })).json();
  expect(error_description).toContain("at https://?.example/'?: ");
});

test("revoking a grant ends its open wait", async () => {
  const bus = await startOAuthBus({ WAIT_MAX_SECONDS: 50 });
  const { access_token } = await (await registeredClient(bus)).connect("duet");
  const waiting = bus.withToken(access_token).call("wait_for_messages", { timeout_seconds: 50 });
  await bus.waiting();
  await bus.admin("revoke_grant", { id: (await bus.admin("list_grants")).grants[0].id });
  await bus.codex.call("send_message", { to: "duet", text: "not for the revoked" });
  expect((await waiting).messages).toEqual([]);
});

test("taking a host off the list suspends its clients at once, and putting it back restores them", async () => {
  const bus = await startOAuthBus();
  const clients = [
    await registeredClient(bus, "https://chatgpt.com/connector/oauth/1"),
    oauthClient(bus, CODEX, "http://127.0.0.1:1455/callback"),
    await registeredClient(bus),
  ];
  const tokens = await Promise.all(clients.map((client) => client.connect()));
  const holders = () => Promise.all(tokens.map((each) => holderOf(bus, each)));

  await bus.restart({ OAUTH_REDIRECT_HOSTS: "claude.ai" });
  expect(await holders()).toEqual(["unauthorized", "unauthorized", "duet"]);
  expect(await clients[0].refresh(tokens[0])).toMatchObject({ status: 401, error: "invalid_client" });
  const reasons = (await bus.admin("list_grants")).grants.flatMap(({ suspended }) => suspended ?? []);
  expect(reasons).toEqual(Array(2).fill("chatgpt.com is not listed in OAUTH_REDIRECT_HOSTS"));

  await bus.restart({ OAUTH_REDIRECT_HOSTS: "" });
  expect(await holders()).toEqual(["duet", "duet", "duet"]);
});

test("mail is no longer pushed to an agent whose last working grant is suspended", async () => {
  const bus = await startOAuthBus();
  const sendToVendor = bus.sites.send;
  const hook = "https://chatgpt.com/events";
  bus.sites.send = (url, addresses, request) => {
    bus.sites.pages[hook] = String(request.body);
    return sendToVendor(url, addresses, request);
  };
  await bus.restart();
  await (await registeredClient(bus, "https://chatgpt.com/callback")).connect("dot");
  const { access_token } = await (await registeredClient(bus)).connect("dot");
  const delivery = { mode: "webhook", url: hook, secret: `whsec_${"a".repeat(32)}` };
  await bus.withToken(access_token).rpc("events/subscribe", { name: "relay.request.created", delivery });
  const wakersAfter = async (settings) => {
    await bus.restart(settings);
    return (await bus.admin("list_wakers", { name: "dot" })).wakers.length;
  };
  expect(await wakersAfter({ OAUTH_REDIRECT_HOSTS: "claude.ai" })).toBe(1);
  expect(await wakersAfter({ OAUTH_ENABLED: "false" })).toBe(0);
});

test("via lets a connection act for another agent, one hop only, until it is cleared", async () => {
  const bus = await startOAuthBus();
  const tokens = await (await registeredClient(bus)).connect("duet");
  await bus.admin("enrol_agent", { name: "cloud", type: "claude-cloud" });
  await bus.admin("set_via", { agent: "cloud", via: "duet" });
  await bus.admin("set_via", { agent: "dot", via: "cloud" });
  expect(await allowedTo(bus, tokens)).toEqual(["duet", "cloud"]);

  const { message_id } = await bus.codex.call("send_message", { to: "cloud", text: "fix the build" });
  await bus.withToken(tokens.access_token).call("reply", { message_id, text: "fixed" });
  expect((await bus.codex.call("read_inbox")).messages).toMatchObject([{ from: "cloud", text: "fixed" }]);

  await bus.admin("set_via", { agent: "cloud" });
  expect(await allowedTo(bus, tokens)).toEqual(["duet"]);
  for (const [agent, via] of [
    ["owner", "duet"],
    ["duet", "duet"],
    ["duet", "codex"],
  ]) {
    expect(await bus.owner.outcome("set_via", { agent, via })).toBe("invalid");
  }
});

test("the built-in client serves claude.ai's agents, until it is replaced", async () => {
  const bus = await startOAuthBus();
  await bus.admin("enrol_agent", { name: "cloud", type: "claude-cloud" });
  const tokens = await oauthClient(bus, "agent-bus", CLAUDE_CALLBACK).connect("cloud");
  expect(await allowedTo(bus, tokens)).toEqual(["cloud", "duet"]);
  expect(await bus.owner.outcome("remove_oauth_client", { client_id: "agent-bus" })).toBe("invalid");
  await bus.admin("set_oauth_client", { client_id: "agent-bus", agents: [] });
  expect(await holderOf(bus, tokens)).toBe("unauthorized");
  expect(await oauthClient(bus, "agent-bus", CLAUDE_CALLBACK).authorize()).toMatchObject({ status: 400 });
});

test("a static client may use any host, and its grants follow its list of agents and end with it", async () => {
  const bus = await startOAuthBus();
  const set = (agents) =>
    bus.owner.outcome("set_oauth_client", { client_id: "work", redirect_uris: ["https://work.example/cb"], agents });
  expect(await set(["codex"])).toBe("invalid");
  await set(["dot", "duet"]);
  const client = oauthClient(bus, "work", "https://work.example/cb");
  const [dot, duet] = [await client.connect("dot"), await client.connect("duet")];
  expect(await allowedTo(bus, dot)).toEqual(["dot", "duet"]);

  await set(["dot"]);
  expect([await allowedTo(bus, dot), await holderOf(bus, duet)]).toEqual([["dot"], "unauthorized"]);
  await bus.owner.call("remove_oauth_client", { client_id: "work" });
  await set(["dot"]);
  expect(await holderOf(bus, dot)).toBe("unauthorized");
});

test("a static client cannot take over a registered client's id", async () => {
  const bus = await startOAuthBus();
  const { id } = await registeredClient(bus);
  expect(await bus.owner.outcome("set_oauth_client", { client_id: id, agents: ["dot"] })).toBe("conflict");
  expect(await bus.owner.outcome("remove_oauth_client", { client_id: id })).toBe("not_found");
});

test("nothing that let a revoked agent in reaches the next agent of that name", async () => {
  const bus = await startOAuthBus();
  await bus.admin("set_oauth_client", { client_id: "work", redirect_uris: [CLAUDE_CALLBACK], agents: ["duet", "dot"] });
  await bus.admin("set_via", { agent: "dot", via: "duet" });
  const client = await registeredClient(bus);
  const [own, code] = [await client.connect("dot"), await pairingCode(bus, "dot")];
  const sharers = [await client.connect("duet"), await oauthClient(bus, "work").connect("duet")];

  await bus.admin("revoke_agent", { name: "dot" });
  await bus.admin("enrol_agent", { name: "dot", type: "dot" });
  expect(await holderOf(bus, own)).toBe("unauthorized");
  expect(await client.consent({ code })).toMatchObject({ status: 403 });
  for (const tokens of sharers) expect(await allowedTo(bus, tokens)).toEqual(["duet"]);
});

test("each cloud type has steps that name the URL, and only OAuth types get a code", async () => {
  const bus = await startOAuthBus();
  for (const type of ["duet", "claude-cloud", "dot", "muse"]) {
    await bus.admin("enrol_agent", { name: type, type });
    const { steps, connects } = await bus.admin("describe_setup", { agent: type });
    expect(steps.slice(0, 2)).toEqual([
      expect.stringMatching(/cannot reach.*PUBLIC_URL/),
      expect.stringContaining(`${bus.url}/mcp`),
    ]);
    expect(connects).toBe(type === "muse" ? "key" : "oauth");
    expect(await bus.owner.outcome("create_pairing_code", { agent: type })).toBe(type === "muse" ? "invalid" : "ok");
  }
});

test("on a public address, the steps begin at the vendor's site", async () => {
  const bus = await startOAuthBus({ PUBLIC_URL: "https://bus.example.com" });
  expect((await bus.admin("describe_setup", { agent: "duet" })).steps[0]).toContain("https://bus.example.com/mcp");
});
