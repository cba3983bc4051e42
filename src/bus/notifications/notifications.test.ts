import { createHmac, createPublicKey } from "node:crypto";
import { decrypt } from "http_ece";
import { decodeJwt, jwtVerify } from "jose";
import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "#kernel";
import { fakeNetwork, newPushDevice, startBus } from "#test";
import { quietUntil } from "./quiet-hours.ts";

const room = "general";
const OWNER_NOTIFY_URL = "https://ntfy.example.com/a-secret-topic";

async function start({ answer, settings } = {}) {
  const network = fakeNetwork(answer);
  const bus = await startBus({ network, settings });
  const { subscription, privateKey } = newPushDevice();
  const calls = async () => (await bus.advance(0)) ?? network.requests;
  const read = ({ body }) =>
    JSON.parse(decrypt(body, { version: "aes128gcm", privateKey, authSecret: subscription.keys.auth }));
  return Object.assign(bus, {
    subscription,
    calls,
    /** What the browser would show. */
    shown: async () => (await calls()).map(read),
    mention: (text, from = bus.codex) => from.call("send_room_message", { room, text: `@owner ${text}` }),
    /** Quiet hours that began an hour ago and end in three. */
    quietNow() {
      const at = (offset) => new Date(bus.now() + offset).toISOString().slice(11, 16);
      return { start: at(-HOUR), end: at(3 * HOUR), time_zone: "UTC" };
    },
  });
}

test("OWNER_NOTIFY_URL gets a signed POST for a mention, a request, a plan and a result", async () => {
  const bus = await start({ settings: { OWNER_NOTIFY_URL, OWNER_NOTIFY_SECRET: "shh" } });
  const { codex } = bus;

  const mention = await bus.mention("may I deploy?");
  const request = await codex.call("send_message", { to: "owner", text: "Which port?" });
  await codex.call("propose_plan", { room, title: "Parser", summary: "s", tasks: [{ title: "t", assignee: "codex" }] });
  await codex.call("post_result", { room, kind: "text", payload: { body: "All green" } });

  const calls = await bus.calls();
  const common = { event: "owner_notify", agent: "owner", from: "codex", untrusted: true };
  expect(calls.map(({ body }) => JSON.parse(body))).toMatchObject([
    { ...common, kind: "task", room, messageId: mention.message_id, taskId: mention.tasks[0].id },
    { ...common, kind: "request", messageId: request.message_id, preview: "Which port?" },
    { ...common, kind: "plan", room, preview: expect.stringContaining("Parser") },
    { ...common, kind: "result", room },
  ]);
  const [{ url, headers, body }] = calls;
  const digest = createHmac("sha256", "shh").update(`${headers["x-agent-bus-timestamp"]}.${body}`).digest("hex");
  expect([url, headers["x-agent-bus-signature"]]).toEqual([OWNER_NOTIFY_URL, `sha256=${digest}`]);
});

test("the owner is not told of other posts, of notes, or of what they did themselves", async () => {
  const bus = await start({ settings: { OWNER_NOTIFY_URL } });

  await bus.codex.call("send_room_message", { room, text: "@claude good morning" });
  await bus.codex.call("send_message", { to: "owner", text: "For the record", kind: "note" });
  await bus.owner.call("create_task", { room, title: "A reminder", assignee: "owner" });

  expect(await bus.calls()).toEqual([]);
});

test("a message to the owner that also mentions them is told once", async () => {
  const bus = await start({ settings: { OWNER_NOTIFY_URL } });

  await bus.codex.call("send_message", { to: "owner", text: "@owner which port?" });

  expect(await bus.calls()).toHaveLength(1);
});

test("a dead OWNER_NOTIFY_URL troubles no agent, and shows in the panel without its address", async () => {
  const bus = await start({ settings: { OWNER_NOTIFY_URL }, answer: () => ({ status: 404 }) });

  const sent = await bus.codex.call("send_message", { to: "owner", text: "Which port?" });
  await bus.calls();

  expect(sent).toMatchObject({ delivery: "inbox" });
  expect((await bus.codex.call("read_inbox")).messages).toEqual([]);
  expect((await bus.owner.call("list_wakes")).wakes).toMatchObject([{ waker: "owner-url", state: "failed" }]);
  expect((await bus.owner.call("list_wakers")).wakers).toEqual([
    expect.objectContaining({ member: "owner", origin: "settings", options: {} }),
  ]);
});

test("a change to OWNER_NOTIFY_URL holds from the next start", async () => {
  const bus = await start({ settings: { OWNER_NOTIFY_URL } });

  await bus.restart({ OWNER_NOTIFY_URL: `${OWNER_NOTIFY_URL}-2` });
  await bus.mention("one");
  await bus.calls();
  await bus.restart({ OWNER_NOTIFY_URL: "" });
  await bus.mention("two");

  expect((await bus.calls()).map(({ url }) => url)).toEqual([`${OWNER_NOTIFY_URL}-2`]);
});

test("an OWNER_NOTIFY_URL that could never be called stops start-up by name", async () => {
  const settings = { OWNER_NOTIFY_URL: "https://user:password@ntfy.example.com/topic" };

  await expect(start({ settings })).rejects.toThrow(/^OWNER_NOTIFY_URL: .*without a user name/);
});

test("a browser can decrypt its push, and the push service can verify the key that it subscribed with", async () => {
  const bus = await start();
  const { public_key } = await bus.owner.call("get_push_settings");
  await bus.owner.call("subscribe_push", { ...bus.subscription, expirationTime: null });
  await bus.restart();

  await bus.mention("may I deploy?");

  expect(await bus.shown()).toEqual([
    { title: "codex needs you", body: "@owner may I deploy?", url: `${bus.url}/chat`, tag: expect.any(String) },
  ]);
  const [{ url, headers }] = await bus.calls();
  expect([url, headers["content-encoding"]]).toEqual([bus.subscription.endpoint, "aes128gcm"]);
  const [, token, key] = /^vapid t=(\S+), k=(\S+)$/.exec(headers.authorization);
  expect(key).toBe(public_key);
  const [x, y] = [1, 33].map((from) => Buffer.from(key, "base64url").toString("base64url", from, from + 32));
  const verifier = createPublicKey({ key: { kty: "EC", crv: "P-256", x, y }, format: "jwk" });
  expect((await jwtVerify(token, verifier)).payload).toMatchObject({ aud: "https://push.example.com" });
});

test("a push service is given one token for two hours, with a contact that is not local", async () => {
  const bus = await start({ settings: { PUBLIC_URL: "https://localhost" } });
  await bus.owner.call("subscribe_push", bus.subscription);
  for (const pause of [HOUR, HOUR, 0]) {
    await bus.mention("may I deploy?");
    await bus.calls();
    await bus.advance(pause);
  }

  const [first, second, third] = (await bus.calls()).map(({ headers }) => /t=(\S+),/.exec(headers.authorization)[1]);
  expect([second === first, third === first]).toEqual([true, false]);
  expect(decodeJwt(third).sub).toMatch(/^mailto:/);
});

test("what still waits at the end of quiet hours comes as one push, and a test comes at once", async () => {
  const bus = await start();
  const { owner, subscription } = bus;
  await owner.call("subscribe_push", { ...subscription, quiet_hours: bus.quietNow() });
  await bus.mention("one");
  const { tasks } = await bus.mention("two");
  await bus.mention("three", bus.claude);
  await owner.call("update_task", { id: tasks[0].id, status: "done" });

  await bus.advance(2.5 * HOUR);
  expect((await owner.call("test_push", subscription)).wake.state).toBe("delivered");
  expect(await bus.shown()).toMatchObject([{ body: "Notifications reach this device." }]);
  await bus.advance(31 * MINUTE);

  expect((await bus.shown()).slice(1)).toMatchObject([
    { title: "2 things need you", body: "codex: @owner one\nclaude: @owner three" },
  ]);
});

test("turning quiet hours off lets out what they held", async () => {
  const bus = await start();
  const { owner, subscription } = bus;
  const quiet_hours = bus.quietNow();
  await owner.call("subscribe_push", { ...subscription, quiet_hours });
  await bus.mention("one");
  expect(await bus.shown()).toEqual([]);
  expect((await owner.call("get_push_settings")).devices).toEqual([{ endpoint: subscription.endpoint, quiet_hours }]);

  await owner.call("subscribe_push", subscription);

  expect(await bus.shown()).toHaveLength(1);
});

test.each([
  ["an ordinary night", "2026-01-10T22:00Z", "2026-01-11T06:00Z"],
  ["the night that clocks go forward", "2026-03-28T22:10Z", "2026-03-29T05:00Z"],
  ["the night that clocks go back", "2026-10-24T21:10Z", "2026-10-25T06:00Z"],
  ["the minute before they start", "2026-01-10T21:59Z", "2026-01-10T21:59Z"],
])("quiet hours end by the local clock on %s", (_when, from, end) => {
  const hours = { start: "23:00", end: "7:00", time_zone: "Europe/Oslo" };
  let now = Date.parse(from);

  for (let next = now; next !== undefined; next = quietUntil(hours, now)) now = next;

  expect(new Date(now)).toEqual(new Date(end));
});

test.each([404, 410])("a browser for which the push service answers %i is forgotten", async (status) => {
  const bus = await start({ answer: () => ({ status }) });
  await bus.owner.call("subscribe_push", bus.subscription);

  await bus.mention("one");
  await bus.advance(DAY);

  expect(await bus.calls()).toHaveLength(1);
  expect((await bus.owner.call("get_push_settings")).devices).toEqual([]);
});

test("a browser that has unsubscribed gets nothing", async () => {
  const bus = await start();
  await bus.owner.call("subscribe_push", bus.subscription);

  expect(await bus.owner.call("unsubscribe_push", bus.subscription)).toMatchObject({ ended: true });
  await bus.mention("one");

  expect(await bus.calls()).toEqual([]);
  expect(await bus.owner.outcome("test_push", bus.subscription)).toBe("not_found");
});

test("signing out everywhere ends every browser's notifications", async () => {
  const bus = await start();
  await bus.owner.call("subscribe_push", bus.subscription);

  await bus.owner.call("end_sessions");
  await bus.mention("one");

  expect(await bus.calls()).toEqual([]);
});

test("a bad subscription is refused by name, and an agent can make none", async () => {
  const { owner, codex, subscription, quietNow } = await start();
  const refusals = [
    [{ endpoint: "https://127.0.0.1/push" }, /^endpoint: .*not a public address/],
    [{ endpoint: "http://push.example.com/" }, /^endpoint must use https/],
    [{ keys: { ...subscription.keys, p256dh: "B".repeat(86).concat("A") } }, /^keys.p256dh/],
    [{ keys: { ...subscription.keys, auth: "AAAA" } }, /^keys.auth/],
    [{ quiet_hours: { ...quietNow(), start: "25:00" } }, /^quiet_hours.start must be a time of day/],
    [{ quiet_hours: { ...quietNow(), time_zone: "Mars/Olympus" } }, /^quiet_hours.time_zone/],
    [{ quiet_hours: { ...quietNow(), start: "07:00", end: "7:00" } }, /^quiet_hours must end at another time/],
  ];

  for (const [change, detail] of refusals) {
    expect((await owner.attempt("subscribe_push", { ...subscription, ...change })).detail).toMatch(detail);
  }
  expect(await codex.outcome("subscribe_push", subscription)).toBe("forbidden");
});

test("past twenty browsers, the one that was saved longest ago is dropped", async () => {
  const bus = await start();
  const endpoints = Array.from({ length: 21 }, (_, index) => `https://push.example.com/${index}`);

  for (const endpoint of endpoints) {
    await bus.owner.call("subscribe_push", { ...bus.subscription, endpoint });
    await bus.advance(1);
  }

  expect((await bus.owner.call("get_push_settings")).devices.map(({ endpoint }) => endpoint)).toEqual(
    endpoints.slice(1),
  );
});
