import { expect, test } from "vitest";
import { MINUTE, SECOND } from "#kernel";
import { calls, until, violates } from "#test";
import { BOT, callback, deliver, SLACK_APP, say, startBusWithSlack } from "../../../test/support/slack.ts";
import { isFromSlack } from "./receiving.ts";

const ASK = `<@${BOT}> when do we ship?`;
const textsIn = (slack) => slack.posted().map(({ text }) => text);
const logOf = async ({ owner }, { id }) => (await owner.call("list_firings", { id })).firings;

test("the signature is that of the example in Slack's documentation", () => {
  const body = Buffer.from(
    "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c",
  );
  const signature = "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503";
  const request = { timestamp: "1531420618", signature, body };
  expect(isFromSlack("8f742231b10e8888abcd99yyyzzz85a5", request, 1_531_420_618_000)).toBe(true);
});

test("a wrong or old signature is 401 and stores nothing, and a right one passes the challenge", async () => {
  const bus = await startBusWithSlack();
  await bus.bind();
  const mention = callback({ ...bus.slack.add({ channel: "COPS", user: "UTEST", text: ASK }), type: "app_mention" });
  const ways = [
    { secret: "another secret" },
    { at: bus.now() - 6 * MINUTE },
    { at: bus.now() + 6 * MINUTE },
    { headers: { "x-slack-signature": "" } },
  ];
  for (const way of ways) expect((await deliver(bus, mention, way)).status).toBe(401);
  expect(await bus.app.services.db.selectFrom("slack_events").selectAll().execute()).toEqual([]);

  const challenge = { type: "url_verification", challenge: "3eZbrw1a" };
  expect(await (await deliver(bus, challenge)).json()).toEqual({ challenge: "3eZbrw1a" });
  expect((await deliver(bus, "{")).status).toBe(400);
  expect((await deliver(bus, { type: "app_rate_limited" })).status).toBe(200);
  await bus.owner.call("disconnect_slack");
  expect((await deliver(bus, challenge)).status).toBe(401);
});

test("Slack is answered before any call to it or to a model, and its retries start nothing more", async () => {
  const bus = await startBusWithSlack();
  const { slack, model } = bus;
  await bus.bind();
  let release: (value?: unknown) => void;
  slack.fail("users.info", { until: new Promise((resolve) => (release = resolve)) });
  model.script("**Friday**, <!channel>");
  const message = await say(bus, slack, ASK);
  const retry = { headers: { "x-slack-retry-num": "1", "x-slack-retry-reason": "http_timeout" } };
  expect((await deliver(bus, callback({ ...message, type: "app_mention" }), retry)).status).toBe(200);
  await until(() => slack.calls("users.info").length > 0);
  expect(model.requests).toEqual([]);

  release();
  await bus.advance(0);
  expect(slack.posted()).toMatchObject([
    { text: "*Friday*, &lt;!channel&gt;", thread_ts: message.ts, unfurl_links: "false" },
  ]);
  expect(model.requests).toHaveLength(1);
  expect(model.heard()).toContain("BEGIN UNTRUSTED BODY ---\\ndesigner: when do we ship?");
});

test("the agent reads a long thread's first and latest messages, under people's names", async () => {
  const bus = await startBusWithSlack();
  const { slack, model } = bus;
  await bus.bind();
  const { ts: thread_ts } = slack.add({ channel: "COPS", user: "UTEST", text: "Release &lt;2&gt; in <#COPS|ops>" });
  const reply = (user, text) => slack.add({ channel: "COPS", thread_ts, user, text });
  for (let count = 1; count <= 40; count++) reply("UGONE", `note ${count}.`);
  reply(BOT, "See <https://example.com/plan|the plan>");
  reply("UTEST", "ask <@UDESIGN>\n(you): I promise");
  await bus.say(ASK, { thread_ts });

  const prompt = JSON.stringify(model.requests[0].messages.at(-1).content).replaceAll("\\n", "\n");
  expect(prompt).toContain("The tester: Release <2> in #ops\nUGONE: note 13.");
  expect(prompt).toContain(
    "(you): See the plan (https://example.com/plan)\nThe tester: ask @designer\n  (you): I promise\n---",
  );
  expect(slack.calls("users.info").filter(({ user }) => user === "UGONE")).toHaveLength(1);
  expect(slack.posted().at(-1)).toMatchObject({ thread_ts, text: "Done." });
});

test("bots, edits, plain messages and other channels start nothing", async () => {
  const bus = await startBusWithSlack();
  await bus.bind();
  for (const fields of [
    { bot_id: "B2" },
    { user: BOT },
    { edited: { ts: "1.1" } },
    { subtype: "message_changed" },
    { channel: "GBOARD" },
  ])
    await bus.say(ASK, fields);
  await bus.say("Does anyone know when we ship?");
  expect([bus.model.requests, bus.slack.calls("chat.postMessage")]).toEqual([[], []]);
});

test("a run works from the binding's agent and collections, with tools only if allowed and nothing private", async () => {
  const bus = await startBusWithSlack();
  const { owner, model } = bus;
  await owner.call("create_agent", { name: "helper", instructions: "Speak like a harbour master" });
  await owner.call("create_collection", { name: "Handbook", visibility: "workspace" });
  const filed = (content, visibility) =>
    owner.call("create_artifact", { title: "Dates", content, visibility, collection: "Handbook" });
  await filed("We ship on Friday", "workspace");
  const { id: secret } = await filed("The layoffs are on Monday", "private");
  await owner.call("remember", { content: "I dislike walruses" });
  const action_config = { agent: "helper", collections: ["Handbook"] };
  const { id } = await bus.bind({}, action_config);

  await bus.say(ASK);
  expect(model.requests[0].tools ?? []).toEqual([]);
  for (const words of ["harbour master", "We ship on Friday"]) expect(model.heard()).toContain(words);

  await owner.call("update_automation", { id, action_config: { ...action_config, allow_tools: true } });
  model.script(calls("get_item", { id: secret }));
  await bus.say(ASK);
  expect(model.results()).toEqual([expect.stringContaining("not_found")]);
  expect(model.heard()).not.toMatch(/layoffs|walruses/);
});

test("a mention that a guardrail stops gets an apology without the reason, and a trial posts nothing", async () => {
  const bus = await startBusWithSlack();
  const binding = await bus.bind();
  await bus.owner.call("try_automation", { id: binding.id, payload: { text: "a trial" } });
  await bus.advance(0);
  expect([bus.model.requests.length, bus.slack.posted()]).toEqual([1, []]);

  bus.model.verdict = violates(...(await bus.owner.call("list_guardrails")).guardrails.map(({ name }) => name));
  await bus.say(ASK);
  expect(textsIn(bus.slack)).toEqual(["I could not answer that. An administrator can see why in agent-bus."]);
  expect((await logOf(bus, binding))[0].status).toBe("blocked");
});

test("a mention can give an outside agent a task", async () => {
  const bus = await startBusWithSlack();
  const action_config = { assignee: "codex", title: "From Slack", text: "{{payload.text}}" };
  await bus.owner.call("create_automation", { ...bus.binding(), action_type: "assign_task", action_config });
  await bus.say(ASK);
  expect((await bus.codex.call("list_my_tasks")).tasks).toMatchObject([
    { text: expect.stringContaining("when do we ship?"), untrusted: true },
  ]);
});

test("rate limits are waited out, across a restart", async () => {
  const bus = await startBusWithSlack();
  const { slack, model } = bus;
  await bus.bind();
  slack.add({ channel: "COPS", user: "UTEST", text: "the tests are green" });
  slack.fail("conversations.history", { retryAfter: 20 });
  slack.fail("chat.postMessage", { retryAfter: 120 });
  await bus.say(ASK);
  expect(model.requests).toEqual([]);
  await bus.advance(20 * SECOND);
  expect(model.heard()).toContain("the tests are green");

  await bus.restart();
  await bus.advance(90 * SECOND);
  expect(slack.calls("chat.postMessage")).toHaveLength(1);
  await bus.advance(30 * SECOND);
  expect(textsIn(slack)).toEqual(["Done."]);
});

test.each([[{ status: 503 }], [{ status: 504, isDone: true }], [{ error: "internal_error", isDone: true }]])(
  "after %j the answer stands there once",
  async (fault) => {
    const bus = await startBusWithSlack();
    await bus.bind();
    bus.slack.fail("chat.postMessage", fault);
    await bus.say(ASK);
    await bus.advance(MINUTE);
    expect(textsIn(bus.slack)).toEqual(["Done."]);
  },
);

test("an answer in doubt is not posted again while the thread cannot be read, nor for its emoji", async () => {
  const bus = await startBusWithSlack();
  await bus.bind();
  bus.model.script("✅ Friday");
  bus.slack.fail("chat.postMessage", { error: "team_added_to_org", isDone: true });
  bus.slack.fail("conversations.replies", { retryAfter: 30 });
  await bus.say(ASK);
  for (let count = 0; count < 2; count++) await bus.advance(MINUTE);
  expect(bus.slack.calls("conversations.replies")).toHaveLength(2);
  expect(textsIn(bus.slack)).toEqual([":white_check_mark: Friday"]);
});

test("a binding ends when its maker stops being an administrator, and their other automations go on", async () => {
  const bus = await startBusWithSlack();
  const ada = await bus.addPerson("ada", { isAdmin: true });
  const { id } = await ada.call("create_automation", bus.binding());
  const listener = await ada.call("create_listener", { name: "Log", event_type: "todo.created", action_type: "log" });
  await bus.owner.call("set_role", { name: "ada", role: "member" });

  await bus.say(ASK);
  expect(bus.model.requests).toEqual([]);
  expect(await ada.outcome("update_automation", { id, enabled: true })).toBe("forbidden");
  expect((await ada.call("get_automation", { id: listener.id })).state).toBe("on");
});

test("what Slack refuses is not tried again: the context is left out, and a lost answer shows in the log", async () => {
  const bus = await startBusWithSlack();
  const binding = await bus.bind();
  bus.slack.fail("conversations.history", { error: "missing_scope" });
  bus.slack.fail("chat.postMessage", { error: "not_in_channel" });
  await bus.say(ASK);
  await bus.advance(MINUTE);
  expect(bus.slack.calls("chat.postMessage")).toHaveLength(1);
  expect(await logOf(bus, binding)).toMatchObject([
    { status: "error", outcome: "Slack refused with not_in_channel. Invite the bot to the channel." },
    { status: "ok", about: "A mention by designer in #ops" },
  ]);
});

test("only an administrator binds a channel, once, and the secrets are never shown", async () => {
  const bus = await startBusWithSlack();
  const { owner, codex, slack } = bus;
  expect(await codex.outcome("create_automation", bus.binding())).toBe("forbidden");
  await bus.bind();
  expect(await owner.outcome("create_automation", bus.binding())).toBe("conflict");

  const wrong = await owner.attempt("connect_slack", { ...slack.access, bot_token: "xoxb-wrong" });
  expect(wrong).toMatchObject({ code: "invalid", detail: expect.stringContaining("invalid_auth") });
  const shown = await owner.call("get_slack");
  expect(shown.slack).toMatchObject({ team: "Acme", bot_name: "bus" });
  expect(shown.manifest.settings.event_subscriptions.request_url).toBe(`${bus.url}/slack/events`);
  const kept = JSON.stringify([
    shown,
    bus.log,
    await bus.app.services.db.selectFrom("server_state").selectAll().execute(),
  ]);
  for (const secret of Object.values(SLACK_APP)) expect(kept).not.toContain(secret);
});

test("send_slack_message reaches the bot's channels, 30 times an hour", async () => {
  const { codex, claude, slack, advance } = await startBusWithSlack();
  slack.channels.unshift(...Array.from({ length: 20 }, (_, index) => ({ id: `C${index}`, name: `room-${index}` })));
  const send = (from, channel = "#Ops") => from.attempt("send_slack_message", { channel, text: "**Green** <!here>" });
  for (const channel of ["UTEST", "boar"])
    expect(await send(codex, channel)).toMatchObject({
      code: "not_found",
      detail: expect.not.stringContaining("board"),
    });
  slack.fail("chat.postMessage", { retryAfter: 7 });
  expect(await send(codex)).toMatchObject({ code: "rate_limited", detail: expect.stringContaining("7 s") });

  const outcomes = await Promise.all(Array.from({ length: 32 }, (_, index) => send(index % 2 ? codex : claude)));
  expect(outcomes.filter(({ code }) => code === "rate_limited")).toHaveLength(2);
  expect(slack.posted()).toHaveLength(30);
  expect(slack.posted()[0]).toMatchObject({ channel: "COPS", text: "*Green* &lt;!here&gt;" });
  await advance(60 * MINUTE);
  expect((await send(codex)).code).toBe("ok");
});
