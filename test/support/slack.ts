import { createHmac } from "node:crypto";
import { startAssistant } from "./model.ts";
import { standIn } from "./resources.ts";

export const SLACK_APP = { bot_token: "xoxb-of-the-stand-in", signing_secret: "0123456789abcdef0123456789abcdef" };
export const BOT = "UBOT";

const USERS = {
  [BOT]: { name: "bus", real_name: "agent-bus", profile: { display_name: "" } },
  UDESIGN: { name: "u1", real_name: "The designer", profile: { display_name: "designer" } },
  UTEST: { name: "u2", real_name: "The tester", profile: { display_name: "" } },
};
/** Slack may give fewer rows than were asked for. */
const PAGE_ROWS = 15;
/** It keeps an emoji under its name. */
const asStored = (text) => text.replaceAll("✅", ":white_check_mark:");

/**
 * Slack's Web API, after its documentation. The bot is in #ops and the private #board.
 */
export async function slackStandIn() {
  const channels = [
    { id: "COPS", name: "ops", is_private: false },
    { id: "GBOARD", name: "board", is_private: true },
  ];
  const [messages, calls, faults] = [[], [], []];

  function add(message) {
    messages.push({ type: "message", ...message, ts: `1750000000.${String(messages.length + 1).padStart(6, "0")}` });
    return messages.at(-1);
  }
  function page(field, rows, { cursor = "0", limit = "100" }, first = []) {
    const end = Number(cursor) + Math.min(Number(limit), PAGE_ROWS);
    const response_metadata = { next_cursor: end < rows.length ? String(end) : "" };
    return { [field]: [...first, ...rows.slice(Number(cursor), end)], response_metadata };
  }
  const within = ({ channel, oldest = "0", latest = "9" }) =>
    messages.filter((each) => each.channel === channel && each.ts > oldest && each.ts < latest);

  const methods = {
    "auth.test": () => ({ url: "https://acme.slack.com/", team: "Acme", user: "bus", user_id: BOT, bot_id: "B1" }),
    "users.info": ({ user }) => (USERS[user] ? { user: USERS[user] } : { ok: false, error: "user_not_found" }),
    "users.conversations": (asked) => page("channels", channels, asked),
    "conversations.history": (asked) =>
      page(
        "messages",
        within(asked)
          .filter((each) => !each.thread_ts)
          .reverse(),
        asked,
      ),
    "conversations.replies": (asked) =>
      page(
        "messages",
        within(asked).filter((each) => each.thread_ts === asked.ts),
        asked,
        messages.filter(({ ts }) => ts === asked.ts),
      ),
    "chat.postMessage": (asked) =>
      channels.some(({ id }) => id === asked.channel)
        ? { channel: asked.channel, ts: add({ ...asked, text: asStored(asked.text), user: BOT, bot_id: "B1" }).ts }
        : { ok: false, error: "not_in_channel" },
  };

  const { url } = await standIn(({ url: path, headers, body }, response) => {
    const method = path.replace("/api/", "");
    const asked = Object.fromEntries(new URLSearchParams(body));
    const send = (content, status = 200, fields = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...fields }).end(JSON.stringify(content));
    calls.push({ method, ...asked });
    if (headers.authorization !== `Bearer ${SLACK_APP.bot_token}`) return send({ ok: false, error: "invalid_auth" });

    const index = faults.findIndex((fault) => fault.method === method);
    const [fault] = index < 0 ? [] : faults.splice(index, 1);
    if (fault?.until) return fault.until.then(() => send({ ok: true, ...methods[method](asked) }));
    const usual = (!fault || fault.isDone) && (methods[method]?.(asked) ?? { ok: false, error: "unknown_method" });
    if (!fault) return send({ ok: true, ...usual });
    if (fault.retryAfter) return send({ ok: false, error: "ratelimited" }, 429, { "retry-after": fault.retryAfter });
    return send({ ok: false, error: fault.error }, fault.status);
  });

  return {
    access: { ...SLACK_APP, api_url: `${url}/api/` },
    url,
    channels,
    add,
    calls: (method) => calls.filter((call) => call.method === method),
    /** The fault is `{retryAfter}`, `{error}`, `{status}` or `{until: promise}`. With `isDone`, the call takes effect first. */
    fail: (method, fault) => faults.push({ method, ...fault }),
    posted: () => messages.filter(({ user }) => user === BOT),
  };
}

/** Posts to the bus as Slack's Events API does. */
export function deliver(bus, content, { secret = SLACK_APP.signing_secret, at = bus.now(), headers } = {}) {
  const body = typeof content === "string" ? content : JSON.stringify(content);
  const timestamp = String(Math.floor(at / 1000));
  const signature = `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`;
  const signed = { "x-slack-request-timestamp": timestamp, "x-slack-signature": signature };
  return fetch(`${bus.url}/slack/events`, {
    method: "POST",
    headers: { "content-type": "application/json", ...signed, ...headers },
    body,
  });
}

export const callback = (event) => ({ type: "event_callback", event_id: `Ev${event.type}${event.ts}`, event });

/** Writes in a channel, and delivers the events that Slack then sends. */
export async function say(bus, slack, text, fields = {}) {
  const message = slack.add({ channel: "COPS", user: "UDESIGN", text, ...fields });
  await deliver(bus, callback({ channel_type: message.channel === "GBOARD" ? "group" : "channel", ...message }));
  if (text.includes(`<@${BOT}>`)) await deliver(bus, callback({ ...message, type: "app_mention" }));
  return message;
}

/** An assistant that is connected to a stand-in, `slack`. `bind` binds #ops, and `say` waits for all that follows. */
export async function startBusWithSlack() {
  const [bus, slack] = await Promise.all([startAssistant(), slackStandIn()]);
  await bus.owner.call("connect_slack", slack.access);
  const binding = (trigger, action_config = {}) => ({
    ...{ name: "Ops", trigger_type: "slack", action_type: "run_agent", action_config },
    trigger_config: { channel_id: "COPS", channel_name: "ops", ...trigger },
  });
  return Object.assign(bus, {
    slack,
    binding,
    bind: (...config) => bus.owner.call("create_automation", binding(...config)),
    say: async (...message) => {
      const said = await say(bus, slack, ...message);
      await bus.advance(0);
      return said;
    },
  });
}
