import { expect, test } from "vitest";
import { DAY, MINUTE } from "#kernel";
import { clientFor, startBus } from "#test";

const password = "correct horse";
const settings = { OWNER_PASSWORD: password };

/** Posts as the sign-in page does. `browser` holds the cookie that came back, if any. */
async function submit(bus, route, body, headers = {}) {
  const answer = await fetch(`${bus.url}/chat/api/${route}`, {
    method: "POST",
    headers: { "content-type": "application/json", origin: bus.url, ...headers },
    body: JSON.stringify(body),
  });
  const setCookie = answer.headers.get("set-cookie");
  const browser = setCookie && clientFor(bus, { cookie: setCookie.split(";")[0] });
  return { status: answer.status, retryAfter: answer.headers.get("retry-after"), setCookie, browser };
}

const tokenOf = (link) => new URL(link).hash.slice(1);

test("OWNER_PASSWORD signs the owner in with a cookie that scripts cannot read, and no secret is stored", async () => {
  const bus = await startBus({ settings });
  expect(await bus.setupLink()).toBeUndefined();
  const { browser, setCookie } = await submit(bus, "login", { password });
  expect(setCookie).toMatch(/; HttpOnly/);
  expect(setCookie).toMatch(/; SameSite=Lax/);
  expect(await browser.call("whoami")).toMatchObject({ agent: "owner", is_admin: true });

  const rowsOf = (table) => bus.app.services.db.selectFrom(table).selectAll().execute();
  expect(await rowsOf("passwords")).toEqual([{ member: "owner", hash: expect.stringMatching(/^scrypt\$/) }]);
  expect(JSON.stringify(await rowsOf("sessions"))).not.toContain(browser.cookie.split("=")[1]);
  expect(await submit(bus, "login", { name: "codex", password })).toMatchObject({ status: 401, setCookie: null });
});

test("the set-up link works once, and behind https its cookie is Secure", async () => {
  const origin = "https://bus.example.com";
  const bus = await startBus({ settings: { PUBLIC_URL: origin } });
  const needsSetup = async () => (await (await fetch(`${bus.url}/chat/api/session`)).json()).needs_setup;
  const [link, earlierLink] = [await bus.setupLink(), await bus.setupLink()];
  const setUp = (from, chosen) => submit(bus, "setup", { token: tokenOf(from), password: chosen }, { origin });
  expect([link.startsWith(`${origin}/chat/`), await needsSetup()]).toEqual([true, true]);
  expect((await submit(bus, "login", { password: "" })).status).toBe(401);

  expect((await setUp(link, "short")).status).toBe(400);
  const { browser, setCookie } = await setUp(link, password);
  expect(setCookie).toMatch(/; Secure/);
  expect([await browser.outcome("needs_you"), await needsSetup()]).toEqual(["ok", false]);
  for (const spent of [link, earlierLink]) expect((await setUp(spent, "taken over")).status).toBe(401);
});

test("a link lasts a day, and a cookie thirty", async () => {
  const bus = await startBus();
  const token = tokenOf(await bus.setupLink());
  await bus.advance(DAY + MINUTE);
  expect((await submit(bus, "setup", { token, password })).status).toBe(401);
  expect(await bus.owner.outcome("whoami")).toBe("ok");
  await bus.advance(29 * DAY);
  expect(await bus.owner.outcome("whoami")).toBe("unauthorized");
});

test("signing out ends that cookie on the server, and end_sessions ends every one", async () => {
  const bus = await startBus();
  const [laptop, phone, tablet] = [bus.owner, await bus.signIn("owner"), await bus.signIn("owner")];
  await laptop.send("POST", "/chat/api/logout", {});
  expect([await laptop.outcome("whoami"), await phone.outcome("whoami")]).toEqual(["unauthorized", "ok"]);
  await phone.call("end_sessions");
  expect(await tablet.outcome("whoami")).toBe("unauthorized");
});

test("changing the password needs the old one, and ends every cookie", async () => {
  const bus = await startBus();
  const { browser } = await submit(bus, "setup", { token: tokenOf(await bus.setupLink()), password });
  const phone = await bus.signIn("owner");
  expect(await browser.outcome("change_password", { current: "a guess", password: "caf\u00e9 au lait" })).toBe(
    "forbidden",
  );
  await browser.call("change_password", { current: password, password: "caf\u00e9 au lait" });
  expect(await phone.outcome("whoami")).toBe("unauthorized");
  expect((await submit(bus, "login", { name: "@Owner", password: "cafe\u0301 au lait" })).status).toBe(200);
});

test("cookies outlive a restart, but not a new OWNER_PASSWORD, which only the setting can change", async () => {
  const bus = await startBus({ settings });
  expect(await bus.owner.outcome("change_password", { current: password, password: "another one" })).toBe("conflict");
  await bus.restart();
  expect(await bus.owner.outcome("whoami")).toBe("ok");
  await bus.restart({ OWNER_PASSWORD: "another one" });
  expect(await bus.owner.outcome("whoami")).toBe("unauthorized");
});

test("five wrong guesses, even at once, lock that address out for 15 minutes, across a restart", async () => {
  const bus = await startBus({ settings });
  const from = (address, tried) => submit(bus, "login", { password: tried }, { "x-forwarded-for": address });
  const guesses = await Promise.all(Array.from({ length: 7 }, () => from("192.0.2.1", "a guess")));
  expect(guesses.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 401, 429, 429]);

  await bus.restart();
  const locked = await from("192.0.2.1", password);
  expect([locked.status, Number(locked.retryAfter) > 0]).toEqual([429, true]);
  expect((await from("192.0.2.2", password)).status).toBe(200);
  await bus.advance(15 * MINUTE);
  expect((await from("192.0.2.1", password)).status).toBe(200);
});
