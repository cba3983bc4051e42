import { expect, test } from "vitest";
import { standIn, startBus, startBusWithWaker, untilDelivery, WEBHOOK } from "#test";

const webhook = (options) => ({ name: "claude", kind: "webhook", options: { ...WEBHOOK, ...options } });

test("only an administrator sees or changes wakers, even an agent's own", async () => {
  const { claude, waker } = await startBusWithWaker();
  const calls = {
    set_waker: webhook(),
    clear_waker: { name: "claude" },
    test_waker: waker,
    list_wakers: {},
    list_wake_webhooks: {},
    list_wakes: {},
  };

  for (const [name, input] of Object.entries(calls)) expect(await claude.outcome(name, input)).toBe("forbidden");
});

test("a secret is in no result, table or log line", async () => {
  const bus = await startBusWithWaker();
  const set = await bus.owner.call("set_waker", { ...webhook(), idempotency_key: "once" });
  await untilDelivery(bus.codex, await bus.ask(), "delivered");
  const listed = await bus.owner.call("list_wakers");

  expect(listed.wakers).toMatchObject([{ member: "claude", options: { url: WEBHOOK.url }, secrets: ["secret"] }]);
  const { webhooks } = await (await bus.owner.send("GET", "/chat/api/webhooks")).json();
  expect(webhooks).toEqual([{ agent: "claude", url: WEBHOOK.url, updated_at: expect.any(String) }]);
  const { db } = bus.app.services;
  const tables = ["wakers", "wakes", "jobs", "events", "idempotency_keys"];
  const rows = await Promise.all(tables.map((table) => db.selectFrom(table).selectAll().execute()));
  expect(JSON.stringify([set, listed, rows, bus.log])).not.toContain(WEBHOOK.secret);
  expect(JSON.stringify([rows, bus.log])).not.toContain(WEBHOOK.url);
});

test("a blank secret keeps the stored one, but not for a new address", async () => {
  const options = { trigger_id: "trig_1", token: "the-token" };
  const { owner, calls, waker } = await startBusWithWaker({ kind: "routine", options });
  const change = (values) => owner.attempt("set_waker", { name: "claude", kind: "routine", options: values });

  expect(await change({ trigger_id: "trig_2", token: "", api_base: "" })).toMatchObject({ code: "ok" });
  expect(await change({ trigger_id: "trig_2", api_base: "https://elsewhere.example.com" })).toEqual({
    code: "invalid",
    detail: "api_base has changed, so token must be given again.",
  });

  await owner.call("test_waker", waker);
  expect(calls).toMatchObject([
    { url: expect.stringContaining("trig_2"), headers: { authorization: "Bearer the-token" } },
  ]);
});

test("bad options are refused by name, and the waker stays as it was", async () => {
  const { owner, waker } = await startBusWithWaker();
  const refusals = [
    [webhook({ url: "http://hooks.example.com/" }), /^url must use https/],
    [webhook({ url: "https://user:password@hooks.example.com/" }), /^url .*without a user name/],
    [webhook({ url: "hooks.example.com" }), /^url must be an http or https URL/],
    [webhook({ url: "https://169.254.169.254/" }), /^url: .*not a public address/],
    [webhook({ url: "https://metadata.google.internal/" }), /^url: .*not a public address/],
    [webhook({ secret: "too short" }), /^secret must be at least 16 characters/],
    [webhook({ secret: "s".repeat(201) }), /^secret must be at most 200 characters/],
    [webhook({ secrte: "misspelt" }), /no option secrte. It has: url, secret/],
    [{ name: "claude", kind: "routine" }, /^trigger_id is required; token is required/],
    [{ name: "claude", kind: "webhok" }, /Nearest: webhook/],
    [{ name: "claude", kind: "events" }, /No kind of waker is named "events"/],
    [{ ...webhook(), name: "claud" }, /Nearest: claude/],
  ];

  for (const [input, detail] of refusals) expect((await owner.attempt("set_waker", input)).detail).toMatch(detail);
  expect((await owner.call("list_wakers")).wakers).toEqual([waker]);
});

test("the kinds describe their fields for a form, and Muse's says that it is unofficial", async () => {
  const { kinds } = await (await startBusWithWaker()).owner.call("list_wakers");

  expect(kinds.map(({ kind }) => kind)).toEqual(["webhook", "routine", "muse", "fake"]);
  expect(kinds[2]).toMatchObject({
    note: expect.stringContaining("unofficial"),
    fields: [
      { name: "bridge_url", label: "Bridge URL", secret: false, required: true, default: null },
      { name: "api_key", label: "Bridge key", secret: true, required: false, default: null },
      { name: "job_timeout_seconds", secret: false, required: false, default: 900 },
    ],
  });
});

test("a test is one attempt, says how it went, and shows among the recent deliveries", async () => {
  const bus = await startBusWithWaker({ answer: (_request, count) => ({ status: count === 1 ? 503 : 204 }) });
  const { owner, waker } = bus;

  const failed = await owner.call("test_waker", waker);
  const passed = await owner.call("test_waker", waker);
  await bus.advance(60_000);

  expect(failed.wake).toMatchObject({ state: "failed", error: "it answered HTTP 503", topic: "test", from: "owner" });
  expect(passed.wake).toMatchObject({ state: "delivered", error: null });
  expect(bus.calls.map(({ body }) => JSON.parse(body).event)).toEqual(["test", "test"]);
  expect((await owner.call("list_wakes", { name: "claude" })).wakes).toEqual([passed.wake, failed.wake]);
  expect((await owner.call("list_wakes", { name: "codex" })).wakes).toEqual([]);
  expect(await owner.outcome("test_waker", { id: "wkr_nobody" })).toBe("not_found");
});

test("the commands set, test, list and clear a webhook while the server runs", async () => {
  const bus = await startBus();
  const receiver = await standIn((_request, response, count) => response.writeHead(count < 3 ? 200 : 401).end());
  const name = ["--name", "claude"];

  const set = await bus.cli(["set-webhook", ...name, "--url", receiver.url, "--secret", "-"], {
    input: `${WEBHOOK.secret}\r\n`,
  });
  expect(set).toMatchObject({ code: 0, stdout: expect.stringContaining("claude now has a webhook waker") });
  await untilDelivery(bus.codex, await bus.codex.call("send_message", { to: "claude", text: "hi" }), "delivered");

  expect(await bus.cli(["test-waker", ...name])).toMatchObject({ code: 0, stdout: expect.stringMatching(/accepted/) });
  expect(await bus.cli(["test-waker", ...name])).toMatchObject({
    code: 1,
    stderr: "error: The webhook waker failed: it answered HTTP 401.\n",
  });
  const { stdout } = await bus.cli(["wakers"]);
  expect(stdout).toMatch(/claude +webhook +url=\S+ secret=\(hidden\).*test +failed.*request +delivered/s);
  expect((await bus.cli(["clear-webhook", ...name, "--json"])).json).toEqual({ name: "claude", cleared: true });
  expect(await bus.codex.call("send_message", { to: "claude", text: "hi" })).toMatchObject({ delivery: "inbox" });
});

test("set-waker takes a kind's options, and clear-webhook leaves another kind alone", async () => {
  const bus = await startBus();
  const command = ["set-waker", "--name", "claude", "--kind", "fake", "--option"];

  const { json } = await bus.cli([...command, "prefix=a=b", "--option", "reply-after-polls=3", "--json"]);
  expect(json.options).toEqual({ prefix: "a=b", reply_after_polls: 3 });
  expect(await bus.cli([...command, "a-secret-without-its-field"])).toMatchObject({
    code: 1,
    stderr: "error: Write each --option as FIELD=VALUE.\n",
  });
  expect((await bus.cli(["clear-webhook", "--name", "claude"])).stdout).toBe(
    "claude has no webhook waker to remove.\n",
  );
});
