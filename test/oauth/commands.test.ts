import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { clientFor, holderOf, oauthClient, scratchFolder, spawnCli, startOAuthBus, until } from "#test";

test("setup makes no code, and a client that it sets up is listed, shared and revoked from the command line", async () => {
  const bus = await startOAuthBus();
  const callback = "https://chatgpt.com/connector/oauth/7";
  const [setup, refused] = await Promise.all([
    bus.cli(["setup", "@Dot", "--callback", callback]),
    bus.cli(["setup", "duet", "--callback", "http://example.com/callback"]),
  ]);
  expect(setup.stdout).toMatch(/1\. .*client ID `dot`.*agent-bus connect dot/s);
  expect(await bus.app.services.db.selectFrom("pairing_codes").selectAll().execute()).toEqual([]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: url must be an https URL.*\n$/) });

  const tokens = await oauthClient(bus, "dot", callback).connect("dot");
  const [grants, via, client] = await Promise.all([
    bus.cli(["grants", "list", "--json"]),
    bus.cli(["via", "codex", "duet", "--json"]),
    bus.cli(["oauth-clients", "set", "dot", "--agents", "dot,duet", "--callback", callback, "--json"]),
  ]);
  expect(via.json).toEqual({ agent: "codex", via: "duet" });
  expect(client.json).toMatchObject({ agents: ["dot", "duet"], redirect_uris: [callback] });
  await bus.cli(["grants", "revoke", grants.json.grants[0].id]);
  expect(await holderOf(bus, tokens)).toBe("unauthorized");
});

test("the demo trades its requests, works once its plan is approved, and leaves nothing behind", async () => {
  const temporary = scratchFolder();
  const demo = spawnCli(["demo"], { env: { TMPDIR: temporary, DATABASE_URL: "not the demo's" } });
  const shown = (text) => until(() => demo.stdout.includes(text) || demo.stderr !== "");
  await shown("Ctrl-C");
  expect(demo.stderr).toBe("");
  expect(demo.stdout).toMatch(/^Every agent in this demo is scripted/);
  for (const type of ["duet", "dot", "claude-cloud", "muse", "codex"]) expect(demo.stdout).toContain(`\n  ${type}: `);
  expect(demo.stdout).not.toContain("no answer");

  const [, url, password] = /Open +(\S+)\/chat\n +Password +(\S+)/.exec(demo.stdout);
  const signedIn = await clientFor({ url }, { cookie: "none=" }).send("POST", "/chat/api/login", { password });
  const owner = clientFor({ url }, { cookie: signedIn.headers.getSetCookie()[0].split(";")[0] });
  const needsYou = async () => (await (await owner.send("GET", "/chat/api/needs-you")).json()).reviews;
  const [{ id, kind, version }] = await needsYou();
  expect(kind).toBe("plan");
  await owner.send("POST", `/chat/api/plans/${id}/approve`, { version });
  await shown("posted a result");
  expect(await needsYou()).toMatchObject([{ kind: "result" }]);

  demo.child.kill("SIGINT");
  expect(await demo.exited).toBe(0);
  expect([...readdirSync(temporary), ...readdirSync(demo.home)]).toEqual([]);
});
