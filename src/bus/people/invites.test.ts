import { expect, test } from "vitest";
import { DAY, MINUTE } from "#kernel";
import { clientFor, startBus } from "#test";

const password = "correct horse";

async function invited(limits = {}) {
  const bus = await startBus({ agents: ["codex"] });
  const { invite, url } = await bus.owner.call("create_invite", limits);
  const token = url.split("/").at(-1);
  const post = (path, body) => clientFor(bus, { cookie: "none=" }).send("POST", path, { token, ...body });
  return {
    ...bus,
    invite,
    token,
    link: url,
    check: async (body) => (await post("/chat/api/join/check", body)).json(),
    join: (name, body) => post("/chat/api/join", { name, password, ...body }),
    listed: async () => (await bus.owner.call("list_invites")).invites[0],
  };
}

test("whoever opens an invite joins as a member, signed in", async () => {
  const bus = await invited({ label: "for Ada" });
  const opened = await fetch(bus.link, { redirect: "manual" });
  expect(opened.headers.get("location")).toBe(`/chat/join#${bus.token}`);
  expect(await bus.check()).toEqual({ status: "ok", invited_by: "owner" });

  const joined = await bus.join("Ada", { display_name: "Ada Lovelace", is_admin: true });
  const ada = clientFor(bus, { cookie: joined.headers.get("set-cookie").split(";")[0] });
  expect(await ada.call("whoami")).toMatchObject({ agent: "ada", is_admin: false });
  expect((await ada.call("list_people")).people[0]).toMatchObject({ display_name: "Ada Lovelace", role: "member" });
  expect(await bus.listed()).toMatchObject({ label: "for Ada", status: "used_up", uses: 1 });
  expect(await bus.check()).toMatchObject({ status: "used_up" });

  const stored = await bus.app.services.db.selectFrom("invites").selectAll().execute();
  expect(JSON.stringify([stored, bus.log])).not.toContain(bus.token);
});

test("a refused attempt spends no use", async () => {
  const { join, listed } = await invited();
  const statuses = [];
  for (const attempt of [["codex"], ["owner"], ["Ada Lovelace"], ["ada", { password: "short" }]])
    statuses.push((await join(...attempt)).status);
  expect(statuses).toEqual([409, 409, 400, 400]);
  expect(await listed()).toMatchObject({ status: "ok", uses: 0 });
});

test("of people who race for the last uses, or for one name, no more join than may", async () => {
  const { join, listed, owner } = await invited({ max_uses: 2 });
  const answers = await Promise.all(["ada", "ada", "bo", "cy"].map((name) => join(name)));
  expect(answers.filter(({ ok }) => ok)).toHaveLength(2);
  expect(await listed()).toMatchObject({ uses: 2 });
  expect((await owner.call("list_people")).people).toHaveLength(3);
});

test("an invite lasts a week unless asked otherwise", async () => {
  const { advance, check, join, owner } = await invited();
  await owner.call("create_invite", { days: 0, max_uses: 0 });
  await advance(7 * DAY - MINUTE);
  expect(await check()).toMatchObject({ status: "ok" });
  await advance(MINUTE);
  expect(await check()).toMatchObject({ status: "expired" });
  expect((await join("ada")).status).toBe(401);
  expect((await owner.call("list_invites")).invites).toContainEqual(
    expect.objectContaining({ status: "ok", expires_at: null, max_uses: null }),
  );
});

test("an invite that is off or deleted looks like none", async () => {
  const { owner, invite, check, join } = await invited();
  const { id } = invite;
  const unknown = await check({ token: "abi_unknown" });
  await owner.call("switch_invite", { id, enabled: false });
  expect(await check()).toEqual(unknown);
  expect((await join("ada")).status).toBe(401);
  await owner.call("switch_invite", { id, enabled: true });
  expect(await check()).toMatchObject({ status: "ok" });
  await owner.call("delete_invite", { id });
  expect(await check()).toEqual(unknown);
  expect(await owner.outcome("switch_invite", { id, enabled: true })).toBe("not_found");
});

test("ten unknown links lock an address out for a quarter of an hour", async () => {
  const { advance, check, join } = await invited();
  for (let wrong = 0; wrong < 10; wrong++) await check({ token: `abi_${wrong}` });
  expect(await check()).toMatchObject({ error: "locked" });
  expect((await join("ada")).status).toBe(429);
  await advance(15 * MINUTE);
  expect(await check()).toMatchObject({ status: "ok" });
});
