import { expect, test } from "vitest";
import { HOUR, MINUTE, SERVER } from "#kernel";
import { clientFor, startBus, startBusWithEmail } from "#test";
import { setAddress } from "../letters/addresses.ts";

const ADDRESS = "ada@example.org";
const PASSWORD = "a long password";
const tokenOf = (url) => url.split(/[#/]/).at(-1);

const post = (bus, path, body, from = "198.51.100.1") =>
  fetch(`${bus.url}/chat/api${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", "x-forwarded-for": from },
    body: JSON.stringify(body),
  });
const browserOf = (bus, response) => clientFor(bus, { cookie: response.headers.get("set-cookie").split(";")[0] });
const follow = async (bus, url) => (await post(bus, "/login/link", { token: tokenOf(url) })).status;

/** The allow-list and the cap would stop all of this mail, if they applied to it. */
async function start(settings) {
  const bus = await startBusWithEmail("postmark", { allowed: ["@example.net"], hourly_cap: 1, settings });
  const ada = await bus.addPerson("ada");
  await bus.app.services.write(SERVER, (change) => setAddress(change, "ada", ADDRESS));
  const ask = (request) => post(bus, "/login/request", { email: ADDRESS, ...request }).then(bus.nextLink);
  return Object.assign(bus, { ada, ask });
}

test("a mailed link signs its person in once, within 15 minutes, and is kept nowhere", async () => {
  const bus = await start();
  const [url, older] = [await bus.ask({ email: " Ada@Example.org " }), await bus.ask()];
  const emails = await bus.app.services.db.selectFrom("emails").selectAll().execute();
  expect(JSON.stringify([emails, bus.log, await bus.owner.call("list_sent_emails")])).not.toContain(tokenOf(url));

  const welcome = await post(bus, "/login/link", { token: tokenOf(url) });
  expect(await browserOf(bus, welcome).call("whoami")).toMatchObject({ agent: "ada" });
  expect([await follow(bus, url), await follow(bus, older)]).toEqual([401, 401]);
  const late = await bus.ask();
  await bus.advance(15 * MINUTE);
  expect(await follow(bus, late)).toBe(401);
});

test("asking for a link is answered and limited alike, whether or not anyone has the address", async () => {
  const bus = await start();
  async function answers(email) {
    const all = [];
    for (let count = 0; count < 6; count++) {
      const response = await post(bus, "/login/request", { email }, `198.51.100.${count}`);
      all.push([response.status, await response.text()]);
    }
    return all;
  }
  const known = await answers(ADDRESS);
  expect(known.map(([status]) => status)).toEqual([202, 202, 202, 202, 202, 429]);
  expect(await answers("nobody@example.org")).toEqual(known);
  await bus.advance(0);
  expect(bus.provider.sent.map(({ to }) => to)).toEqual(Array(5).fill(ADDRESS));

  const fromOnePlace = (count) => post(bus, "/login/request", { email: `p${count}@example.org` }, "203.0.113.9");
  const statuses = (await Promise.all(Array.from({ length: 21 }, (_, count) => fromOnePlace(count)))).map(
    ({ status }) => status,
  );
  expect(statuses.sort()).toEqual([...Array(20).fill(202), 429]);
});

test("a mailed reset sets a password, and ends sessions and other links", async () => {
  const bus = await start();
  const [signIn, reset] = [await bus.ask(), await bus.ask({ purpose: "reset" })];
  expect(await follow(bus, reset)).toBe(401);
  expect((await post(bus, "/setup", { token: tokenOf(reset), password: PASSWORD })).status).toBe(200);
  expect([await bus.ada.outcome("whoami"), await follow(bus, signIn)]).toEqual(["unauthorized", 401]);

  expect(await bus.owner.call("create_password_link", { name: "ada", mail: true })).toMatchObject({
    mailed_to: ADDRESS,
    url: await bus.nextLink(),
  });
  expect(await bus.owner.outcome("create_password_link", { mail: true })).toBe("conflict");
});

test("links end with the address, and with the person", async () => {
  const bus = await start();
  const [signIn, reset] = [await bus.ask(), await bus.ask({ purpose: "reset" })];
  await bus.ada.call("remove_email_address");
  expect(await follow(bus, signIn)).toBe(401);
  expect((await post(bus, "/setup", { token: tokenOf(reset), password: PASSWORD })).status).toBe(401);

  await bus.app.services.write(SERVER, (change) => setAddress(change, "ada", ADDRESS));
  const last = await bus.ask();
  await bus.owner.call("remove_person", { name: "ada" });
  expect(await follow(bus, last)).toBe(401);
  expect(await bus.owner.call("get_email_address", { name: "ada" })).toMatchObject({ address: null });
});

test("an address takes the password and its own person's click, and is one person's", async () => {
  const bus = await start({ OWNER_PASSWORD: PASSWORD });
  const owner = browserOf(bus, await post(bus, "/login", { password: PASSWORD }));
  const address = "olive@example.org";
  expect(await owner.outcome("change_email_address", { address, password: "a guess" })).toBe("forbidden");
  const asked = await owner.call("change_email_address", { address, password: PASSWORD });
  expect(asked).toMatchObject({ address: null, unconfirmed: address });

  const url = await bus.nextLink();
  expect(await follow(bus, url)).toBe(401);
  expect(await bus.ada.outcome("confirm_email_address", { token: tokenOf(url) })).toBe("not_found");
  expect(await owner.call("confirm_email_address", { token: tokenOf(url) })).toMatchObject({ address });
  expect(await bus.ada.outcome("get_email_address", { name: "owner" })).toBe("forbidden");
  expect(await bus.ask({ email: address, purpose: "reset" }), "a fixed password is not reset").toContain("/chat/link#");

  await owner.call("change_email_address", { address: ADDRESS, password: PASSWORD });
  expect(await owner.outcome("confirm_email_address", { token: tokenOf(await bus.nextLink()) })).toBe("conflict");
});

test("a mailed invite lets one person in, who may keep its address", async () => {
  const bus = await start();
  const email = "bob@example.org";
  expect(await bus.owner.outcome("create_invite", { email, max_uses: 5 })).toBe("invalid");
  await bus.owner.call("create_invite", { email });
  const token = tokenOf(await bus.nextLink());
  expect(await (await post(bus, "/join/check", { token })).json()).toMatchObject({ status: "ok", email });
  const bob = browserOf(bus, await post(bus, "/join", { token, name: "bob", password: PASSWORD, keep_email: true }));
  expect(await bob.call("get_email_address")).toMatchObject({ address: email });
});

test("a link that has expired while the provider was busy is not sent", async () => {
  const bus = await start();
  bus.provider.next.push([503, {}]);
  await post(bus, "/login/request", { email: ADDRESS });
  await bus.advance(0);
  await bus.advance(HOUR);
  expect(bus.provider.sent).toEqual([]);
  expect((await bus.owner.call("list_sent_emails")).emails).toMatchObject([{ purpose: "link", status: "failed" }]);
});

test("without email, nothing offers to mail and nothing is made", async () => {
  const bus = await startBus();
  expect((await (await fetch(`${bus.url}/chat/api/session`)).json()).can_mail).toBe(false);
  expect((await post(bus, "/login/request", { email: ADDRESS })).status).toBe(409);
  expect(await bus.owner.outcome("create_invite", { email: ADDRESS })).toBe("conflict");
  expect((await bus.owner.call("list_invites")).invites).toEqual([]);
});
