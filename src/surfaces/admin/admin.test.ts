import { expect, test } from "vitest";
import { MINUTE } from "#kernel";
import { startBus } from "#test";

const ADMIN_SECRET = "sixteen characters or more";

async function openBus(settings = { ADMIN_SECRET }) {
  const bus = await startBus({ settings });
  async function admin(path, { body, secret = ADMIN_SECRET, from = "198.51.100.7" } = {}) {
    const response = await fetch(`${bus.url}/api/admin${path}`, {
      method: body ? "POST" : "GET",
      headers: { "x-forwarded-for": from, ...(secret && { authorization: `Bearer ${secret}` }) },
      body: body && JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, ...(await response.json()) };
  }
  return { bus, admin };
}

test("without ADMIN_SECRET the admin API is closed", async () => {
  const { admin } = await openBus({});
  expect(await admin("/agents")).toMatchObject({ status: 404, error: "not_found" });
});

test("a wrong or missing secret, or an agent's key, gets the admin challenge", async () => {
  const { bus, admin } = await openBus();
  for (const secret of ["wrong", "", bus.codex.token]) {
    const { status, headers } = await admin("/keys", { body: { agent: "codex" }, secret });
    expect([status, headers.get("www-authenticate")]).toEqual([401, 'Bearer realm="agent-bus admin"']);
  }
});

test("it lists agents, makes keys under free names, and makes codes for OAuth agents only", async () => {
  const { bus, admin } = await openBus();
  await admin("/members/enrol", { body: { name: "duet", type: "duet" } });

  const { public_url, agents } = await admin("/agents");
  expect([public_url, agents.map(({ name }) => name)]).toEqual([bus.url, ["claude", "codex", "duet", "owner"]]);
  const { name, key } = await admin("/keys", { body: { agent: "codex" } });
  expect([name, (await bus.withToken(key).call("whoami")).agent]).toEqual(["codex-2", "codex"]);
  const { code } = await admin("/pairing-codes", { body: { agent: "duet" } });
  expect(code).toHaveLength(9);
  expect((await admin("/pairing-codes", { body: { agent: "codex" } })).status).toBe(400);

  expect(bus.log).toContainEqual(
    expect.objectContaining({ operation: "create_key", from: "198.51.100.7", outcome: "ok" }),
  );
  for (const secret of [key, code, ADMIN_SECRET]) expect(JSON.stringify(bus.log)).not.toContain(secret);
});

test("the secret reaches no other administrator's operation", async () => {
  const { admin } = await openBus();
  expect((await admin("/password-links", { body: {} })).status).toBe(404);
});

test("five wrong secrets lock that address out for 15 minutes, the right secret included", async () => {
  const { bus, admin } = await openBus();
  for (let attempt = 0; attempt < 6; attempt++) await admin("/agents", { secret: "" });
  const guesses = await Promise.all(Array.from({ length: 7 }, () => admin("/agents", { secret: "wrong" })));
  expect(guesses.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 401, 429, 429]);

  const locked = await admin("/agents");
  expect(locked).toMatchObject({ status: 429, error: "locked" });
  expect(Number(locked.headers.get("retry-after"))).toBeGreaterThan(0);
  expect((await admin("/agents", { from: "198.51.100.8" })).status).toBe(200);

  await bus.advance(15 * MINUTE);
  expect((await admin("/agents")).status).toBe(200);
});
