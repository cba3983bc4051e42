import { createECDH, randomBytes } from "node:crypto";
import { until } from "./resources.ts";

/** From a range that the guard takes for public. Only `fakeNetwork` ever sees it. */
export const PUBLIC_ADDRESS = "93.184.216.34";

/**
 * Replaces both the resolver and the transport, so nothing leaves the process. It records each request, and answers
 * with what `answer` returns: `{status, headers, body}`, by default an empty 200.
 */
export function fakeNetwork(answer = (_request, _count) => ({}), resolve = async (_hostname) => [PUBLIC_ADDRESS]) {
  const requests = [];
  async function send(url, addresses, { method, headers, body, signal }) {
    const request = { url: url.href, addresses, method, headers, body, signal };
    requests.push(request);
    const { status = 200, headers: fields = {}, body: content = "" } = (await answer(request, requests.length)) ?? {};
    const text = typeof content === "string" ? content : JSON.stringify(content);
    return { status, headers: new Headers(fields), body: Buffer.from(text) };
  }
  return { requests, resolve, send };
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
