import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { CLAUDE_CODE, holderOf, pairingCode, registeredClient, standIn, startOAuthBus } from "#test";
import { accessibilityProblems, browserSuite, openPage, PHONE } from "../support/browser.ts";

/** What an application gives the SDK: somewhere to keep things, and a way to open a browser. */
function providerFor(redirectUrl, clientMetadataUrl) {
  const kept = {};
  const keep = (name) => (value) => void Object.assign(kept, { [name]: value });
  return {
    kept,
    redirectUrl,
    clientMetadataUrl,
    clientMetadata: { client_name: "An SDK client", redirect_uris: [redirectUrl] },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: keep("authorizeUrl"),
  };
}

async function connectWith(page, code) {
  await page.getByLabel("Pairing code").fill(code);
  await page.getByRole("button", { name: "Connect", exact: true }).click();
}

async function arrivalAt(page, app) {
  await page.waitForURL((url) => url.origin === app.url);
  return new URL(page.url()).searchParams;
}

browserSuite("the consent page", () => {
  test.each([
    ["registers itself", undefined],
    ["has a document", CLAUDE_CODE],
  ])("the official SDK client %s, is paired in one click, and refreshes by itself", async (_how, document) => {
    const [bus, app] = [await startOAuthBus(), await standIn()];
    const authProvider = providerFor(`${app.url}/callback`, document);
    const transport = () => new StreamableHTTPClientTransport(new URL(`${bus.url}/mcp`), { authProvider });
    const newClient = () => new Client({ name: "test", version: "1" });
    const first = transport();
    await expect(newClient().connect(first)).rejects.toBeInstanceOf(UnauthorizedError);

    const page = await openPage(bus, authProvider.kept.authorizeUrl.href, { as: null });
    await connectWith(page, await pairingCode(bus, "duet"));
    await first.finishAuth(await arrivalAt(page, app));
    expect(page.errors).toEqual([]);

    const client = newClient();
    await client.connect(transport());
    onTestFinished(() => client.close());
    const { access_token } = authProvider.kept.tokens;
    await bus.advance(3_600_000);
    expect((await client.callTool({ name: "whoami" })).structuredContent.agent).toBe("duet");
    expect(authProvider.kept.tokens.access_token).not.toBe(access_token);
    expect((await bus.admin("list_grants")).grants[0].client_kind).toBe(document ? "document" : "registered");
  });

  test("a wrong code keeps the form open, and the callback may redirect on to a third site", async () => {
    const [bus, last] = [await startOAuthBus(), await standIn()];
    const app = await standIn(({ url }, response) => response.writeHead(302, { location: last.url + url }).end());
    const client = await registeredClient(bus, `${app.url}/callback`, { client_name: "W".repeat(200) });
    const page = await openPage(bus, client.authorizeUrl(), { as: null, viewport: PHONE, colorScheme: "dark" });

    await connectWith(page, "0000-0000");
    expect(await page.getByRole("alert").textContent()).toContain("wrong, used or expired");
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);

    await connectWith(page, await pairingCode(bus, "dot"));
    expect(await holderOf(bus, await client.redeem((await arrivalAt(page, last)).get("code")))).toBe("dot");
  });

  test("a second click while the first is on its way does not send the code again", async () => {
    const [bus, app] = [await startOAuthBus(), await standIn()];
    const client = await registeredClient(bus, `${app.url}/callback`);
    const page = await openPage(bus, client.authorizeUrl(), { as: null });
    await page.getByLabel("Pairing code").fill(await pairingCode(bus));
    const stopped = await page.evaluate(() => {
      const seen = [];
      addEventListener("submit", (event) => seen.push(event.defaultPrevented));
      for (let click = 0; click < 2; click++) document.querySelector("button").click();
      return seen;
    });
    expect(stopped).toEqual([false, true]);
    expect((await arrivalAt(page, app)).has("code")).toBe(true);
  });

  test("an administrator chooses an agent, is asked again the next time, and can cancel", async () => {
    const [bus, app] = [await startOAuthBus(), await standIn()];
    const client = await registeredClient(bus, `${app.url}/callback`);
    const page = await openPage(bus, client.authorizeUrl());
    await page.getByText("Connect as an administrator instead").click();
    expect(await accessibilityProblems(page)).toEqual([]);
    await page.getByLabel("Let it act as").selectOption("duet");
    await page.getByRole("button", { name: "Connect without a code" }).click();
    expect(await holderOf(bus, await client.redeem((await arrivalAt(page, app)).get("code")))).toBe("duet");

    await page.goto(client.authorizeUrl());
    await page.getByRole("link", { name: "Cancel" }).click();
    expect(Object.fromEntries(await arrivalAt(page, app))).toMatchObject({ error: "access_denied", state: "s1" });
  });
});
