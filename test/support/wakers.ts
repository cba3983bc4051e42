import { createECDH, randomBytes } from "node:crypto";
import { MINUTE } from "#kernel";
import { startBus } from "./bus.ts";
import { until } from "./resources.ts";

/** From a range that the guard takes for public. Only `fakeNetwork` ever sees it. */
export const PUBLIC_ADDRESS = "93.184.216.34";

/**
 * Replaces both the resolver and the transport, so nothing leaves the process. It records each request, and answers
 * with what `answer` returns: `{status, headers, body}`, by default an empty 200.
 */
export function fakeNetwork(answer = (_request, _count) => ({}), resolve = async (_hostname) => [PUBLIC_ADDRESS]) {
  const requests = [];
  async function send(url, addresses, { method, headers, body, signal, stream }) {
    const request = { url: url.href, addresses, method, headers, body, signal };
    requests.push(request);
    const { status = 200, headers: fields = {}, body: content = "" } = (await answer(request, requests.length)) ?? {};
    const text = typeof content === "string" ? content : JSON.stringify(content);
    const head = { status, headers: new Headers(fields) };
    stream?.begin(head);
    await stream?.write(Buffer.from(text));
    return { ...head, body: Buffer.from(stream ? "" : text) };
  }
  return { requests, resolve, send, connect: () => Promise.reject(new Error("connect ECONNREFUSED")) };
}

/** A `fakeNetwork` answer that passes the challenge of MCP Events, and leaves the rest to `answer`. */
export const echoingChallenges =
  (answer = (_request) => ({})) =>
  (request) => {
    const { challenge } = typeof request.body === "string" ? JSON.parse(request.body) : {};
    return challenge ? { body: { challenge } } : answer(request);
  };

export const newWebhookSecret = () => `whsec_${randomBytes(32).toString("base64")}`;

/** What a browser makes when it subscribes to web push, and the private key that it keeps. */
export function newPushDevice(endpoint = "https://push.example.com/send/one") {
  const privateKey = createECDH("prime256v1");
  const keys = { p256dh: privateKey.generateKeys("base64url"), auth: randomBytes(16).toString("base64url") };
  return { subscription: { endpoint, keys }, privateKey };
}

/** Resolves to the message once its delivery is in this state. */
export const untilDelivery = (client, { message_id }, delivery) =>
  until(async () => {
    const message = await client.call("get_message", { message_id });
    return message.delivery === delivery && message;
  });

export const WEBHOOK = { url: "https://hooks.example.com/wake", secret: "a secret of some length" };

/** A bus on a `fakeNetwork`, where claude has a waker. `calls` are the requests that it has made. */
export async function startBusWithWaker({ kind = "webhook", options = WEBHOOK, answer, resolve, settings } = {}) {
  const network = fakeNetwork(answer, resolve);
  const bus = await startBus({ network, settings });
  const { waker } = await bus.admin("set_waker", { name: "claude", kind, options });
  return Object.assign(bus, {
    waker,
    calls: network.requests,
    ask: (text = "Review the parser", more = {}) => bus.codex.call("send_message", { to: "claude", text, ...more }),
    /** The server's notes to codex. */
    notices: async () =>
      (await bus.codex.call("read_inbox", { since: 0, peek: true })).messages.filter(({ via }) => via === "server"),
    /** Lets this much time pass, a step at a time, and with it every attempt that falls due. */
    async pass(ms, step = MINUTE) {
      for (let left = ms; left > 0; left -= step) await bus.advance(Math.min(step, left));
    },
  });
}

/** An answer for `fakeNetwork` that comes when the test gives it. */
export function heldAnswer() {
  let give = (_answer) => {};
  const answer = new Promise((resolve) => {
    give = resolve;
  });
  return { answer, give };
}
