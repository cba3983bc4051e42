import { describe, expect, test } from "vitest";
import { HOUR, MINUTE, SECOND, SERVER } from "#kernel";
import { eventsAfter } from "#runtime";
import { EMAIL, heldAnswer, PROVIDER_KEY, startBusWithEmail, until } from "#test";
import { takeTurn } from "./delivery.ts";
import { addToOutbox } from "./outbox.ts";

const hello = { to: ["ada@example.org"], subject: "Grüße", text: "The report is ready." };
const latest = async ({ codex }) => (await codex.call("list_sent_emails")).emails[0];
const untilStatus = (bus, status) => until(async () => (await latest(bus)).status === status);

test("Postmark and Resend each get the email in their own terms", async () => {
  const input = { ...hello, to: ["Ada L <Ada@example.org>", "bob@example.org, ada@example.org"] };
  const from = '"The bus" <bus@example.com>';
  const viaPostmark = await startBusWithEmail("postmark", { reply_to: "in@example.com" });
  expect(await viaPostmark.codex.call("send_email", input)).toMatchObject({ status: "sent", detail: null });
  expect(viaPostmark.provider.sent).toMatchObject([
    { From: from, To: "ada@example.org, bob@example.org", ReplyTo: "in@example.com", Subject: "Grüße" },
  ]);
  const events = await eventsAfter(viaPostmark.app.services.db, 0, 100);
  expect(events.filter(({ type }) => type === "email.sent")).toMatchObject([{ actor: "codex" }]);

  const viaResend = await startBusWithEmail("resend");
  expect(await viaResend.codex.call("send_email", input)).toMatchObject({ status: "sent", provider_id: "email-1" });
  expect(viaResend.provider.sent).toMatchObject([{ ...hello, from, to: ["ada@example.org", "bob@example.org"] }]);
});

test("nothing that could add a header or a recipient is accepted", async () => {
  const { codex, owner, provider } = await startBusWithEmail();
  const recipients = [
    "ada@example.org\r\nBcc: eve@example.net",
    "ada@example.org eve@example.net",
    "eve@example.net <ada@example.org>",
    '"eve@example.net"@example.org',
    "eve%example.net@example.org",
    "group: eve@example.net;",
  ];
  for (const to of recipients) expect(await codex.outcome("send_email", { ...hello, to }), to).toBe("invalid");
  for (const subject of ["Hi\r\nBcc: eve@example.net", "Hi\nthere", "Hi\u2028there"])
    expect(await codex.outcome("send_email", { ...hello, subject })).toBe("invalid");
  const settings = { provider: "postmark", ...EMAIL, from_name: 'x" <eve@example.net>' };
  expect(await owner.outcome("set_email_settings", settings)).toBe("invalid");
  expect(provider.requests).toEqual([]);
});

test("the allow-list takes exact addresses and domains, and one stranger stops the whole email", async () => {
  const { codex, provider } = await startBusWithEmail("postmark", { allowed: ["@Example.org", "bob@example.net"] });
  const outcome = (...to) => codex.outcome("send_email", { ...hello, to });
  for (const stranger of ["a@sub.example.org", "a@notexample.org", "a@example.org.example.net", "rob@example.net"])
    expect(await outcome("ada@example.org", stranger), stranger).toBe("forbidden");
  expect(provider.sent).toEqual([]);
  expect(await outcome("ADA@example.org", "bob@example.net")).toBe("ok");
});

test("two servers keep to one hourly cap, which frees up an hour later", async () => {
  const bus = await startBusWithEmail("postmark", { hourly_cap: 5 });
  const senders = [bus.codex, (await bus.secondServer()).withToken(bus.claude.token)];
  const send = (count) => senders[count % 2].outcome("send_email", { ...hello, subject: `Number ${count}` });

  const outcomes = await Promise.all(Array.from({ length: 12 }, (_, count) => send(count)));
  expect(outcomes.sort()).toEqual([...Array(5).fill("ok"), ...Array(7).fill("rate_limited")]);
  expect(bus.provider.sent).toHaveLength(5);
  await bus.advance(59 * MINUTE);
  expect(await send(20)).toBe("rate_limited");
  await bus.advance(MINUTE);
  expect(await send(20)).toBe("ok");
});

test("a caller who repeats an email, even while it is under way, gets the first one", async () => {
  const bus = await startBusWithEmail();
  const held = heldAnswer();
  bus.provider.next.push(() => held.answer);
  const first = bus.codex.call("send_email", hello);
  await until(() => bus.provider.requests.length > 0);
  const second = await bus.codex.call("send_email", hello);
  held.give();

  expect(second).toMatchObject({ id: (await first).id, status: "sending", duplicate: true });
  expect(bus.provider.sent).toHaveLength(1);
  await bus.advance(10 * MINUTE);
  expect(await bus.codex.call("send_email", hello)).toMatchObject({ status: "sent", duplicate: false });
});

describe.each(["postmark", "resend"])("through %s", (name) => {
  test("a rate limit is waited out for as long as it says", async () => {
    const bus = await startBusWithEmail(name);
    bus.provider.next.push([429, { name: "rate_limit_exceeded" }, { "retry-after": "300" }], [503, {}]);
    expect(await bus.codex.call("send_email", hello)).toMatchObject({ status: "queued", detail: "HTTP 429" });
    await bus.advance(4 * MINUTE);
    expect(bus.provider.requests).toHaveLength(1);
    await bus.advance(MINUTE);
    await bus.advance(MINUTE);
    expect(await latest(bus)).toMatchObject({ status: "sent", attempts: 3 });
    expect(bus.provider.sent).toHaveLength(1);
  });

  test("a refusal is an error that quotes the provider without the key, and is not tried again", async () => {
    const bus = await startBusWithEmail(name);
    bus.provider.next.push([422, { [name === "resend" ? "message" : "Message"]: `Not with ${PROVIDER_KEY}` }]);
    const answer = await (await bus.codex.send("POST", "/api/emails", hello)).json();
    expect(answer).toMatchObject({ error: "unavailable", quoted: "HTTP 422 Not with [secret]", untrusted: true });
    await bus.advance(HOUR);
    expect(bus.provider.requests).toHaveLength(1);
  });

  test("an attempt that died with its server is repeated only where that is safe", async () => {
    const bus = await startBusWithEmail(name);
    await bus.app.services.write({ ...SERVER, name: "codex" }, async (change) =>
      takeTurn(change, await addToOutbox(change, "message", hello)),
    );
    await bus.advance(2 * MINUTE);
    await untilStatus(bus, name === "resend" ? "sent" : "unknown");
    expect(bus.provider.requests).toHaveLength(name === "resend" ? 1 : 0);
  });
});

test.each([["hang up"], [[500, {}]], [[502, "Bad gateway"]], [[200, "<html>"]]])(
  "after %j from Postmark the outcome is unknown, and nothing is sent again",
  async (twist) => {
    const bus = await startBusWithEmail("postmark");
    bus.provider.next.push(twist);
    expect(await bus.codex.call("send_email", hello)).toMatchObject({ status: "unknown" });
    expect(await bus.codex.call("send_email", hello)).toMatchObject({ status: "unknown", duplicate: true });
    await bus.advance(3 * HOUR);
    expect(bus.provider.requests).toHaveLength(1);
  },
);

test("Resend is asked again under the same key after a lost answer, and sends once", async () => {
  const bus = await startBusWithEmail("resend");
  bus.provider.next.push("hang up", [409, { name: "concurrent_idempotent_requests" }]);
  expect(await bus.codex.call("send_email", hello)).toMatchObject({ status: "queued" });
  await bus.advance(15 * SECOND);
  await bus.advance(MINUTE);
  expect(await latest(bus)).toMatchObject({ status: "sent", attempts: 3 });
  expect(bus.provider.sent).toHaveLength(1);
});

test("an email in doubt is not tried under another key, which may be another account's", async () => {
  const bus = await startBusWithEmail("resend");
  bus.provider.next.push("hang up");
  await bus.codex.call("send_email", hello);
  await bus.owner.call("set_email_settings", { provider: "resend", ...EMAIL, secret: "re_other" });
  await bus.advance(MINUTE);
  expect(await latest(bus)).toMatchObject({ status: "unknown" });
  expect(bus.provider.requests).toHaveLength(1);
});

test("a provider that stays busy is given up on, and a spent quota at once", async () => {
  const bus = await startBusWithEmail("resend");
  bus.provider.next.push(...Array(6).fill([503, {}]), [429, { name: "daily_quota_exceeded" }]);
  await bus.codex.call("send_email", hello);
  for (let retry = 0; retry < 5; retry++) await bus.advance(2 * HOUR);
  expect(await latest(bus)).toMatchObject({ status: "failed", attempts: 6 });
  expect(await bus.codex.outcome("send_email", hello)).toBe("unavailable");
});

test("a member sees only their own sent mail, and a policy holds or stops it", async () => {
  const bus = await startBusWithEmail();
  await bus.codex.call("send_email", hello);
  expect((await bus.claude.call("list_sent_emails")).emails).toEqual([]);
  expect((await bus.owner.call("list_sent_emails")).emails).toMatchObject([{ sender: "codex", untrusted: true }]);

  await bus.owner.call("set_tool_policy", { name: "send_email", policy: "ask" });
  expect(await bus.claude.outcome("send_email", hello)).toBe("paused");
  await bus.owner.call("set_tool_policy", { name: "send_email", policy: "off" });
  expect(await bus.owner.outcome("send_email", hello)).toBe("forbidden");
  expect(bus.provider.sent).toHaveLength(1);
});

test("the key is sealed, never shown, and kept only for its own provider", async () => {
  const { owner, codex, app, log } = await startBusWithEmail();
  const { secret: _, ...rest } = EMAIL;
  const saved = await owner.call("set_email_settings", { provider: "postmark", ...rest, hourly_cap: 3 });
  expect(await owner.call("test_email", { to: "olive@example.org" })).toMatchObject({ status: "sent" });

  const stored = await app.services.db.selectFrom("server_state").selectAll().execute();
  const everything = JSON.stringify([saved, await owner.call("get_email_settings"), stored, log]);
  expect(everything).not.toContain(PROVIDER_KEY);
  expect(JSON.stringify(saved)).not.toContain("sealed");
  expect(await owner.outcome("set_email_settings", { provider: "resend", ...rest })).toBe("invalid");
  await owner.call("clear_email_settings");
  expect((await codex.attempt("send_email", hello)).detail).toContain("Email is not set up");
});
