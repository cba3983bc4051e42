// Postmark and Resend as their documentation describes them, on loopback, and a real SMTP server.
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { TOOLSETS } from "#kernel";
import { sendPinned } from "../../src/runtime/pinned-request.ts";
import { startBus } from "./bus.ts";
import { standIn, until } from "./resources.ts";
import { fakeNetwork } from "./wakers.ts";

export const PROVIDER_KEY = "the-key-of-the-provider";
export const EMAIL = { secret: PROVIDER_KEY, from: "bus@example.com", from_name: "The bus" };

function postmark({ method, url, headers, body }, { sent }) {
  if (headers["x-postmark-server-token"] !== PROVIDER_KEY) return [401, { ErrorCode: 10, Message: "Bad token" }];
  if (`${method} ${url}` !== "POST /email" || headers.accept !== "application/json") return [422, { ErrorCode: 409 }];
  const email = JSON.parse(body);
  if (!email.From || !email.To || !email.TextBody) return [422, { ErrorCode: 300, Message: "Invalid email request" }];
  sent.push({ ...email, to: email.To, text: email.TextBody });
  return [200, { To: email.To, MessageID: randomUUID(), ErrorCode: 0, Message: "OK" }];
}

function resend({ method, url, headers, body }, { sent, received, idsByKey }) {
  if (!headers["user-agent"]) return [403, {}];
  if (headers.authorization !== `Bearer ${PROVIDER_KEY}`) {
    return [401, { name: "restricted_api_key", message: "This API key is restricted to only send emails." }];
  }
  if (`${method} ${url}` === "POST /emails") {
    const key = headers["idempotency-key"] ?? randomUUID();
    if (!idsByKey.has(key)) idsByKey.set(key, `email-${sent.push(JSON.parse(body))}`);
    return [200, { id: idsByKey.get(key) }];
  }
  const { pathname, searchParams } = new URL(url, "https://api.resend.com");
  const [, id, wantsAttachments] = /^\/emails\/receiving\/([^/]+)(\/attachments)?$/.exec(pathname) ?? [];
  const email = received.get(id);
  if (!email) return [404, { name: "not_found", message: "Email not found" }];
  const all = Object.entries(email.files ?? {}).map(([filename, content], at) => ({
    id: `attachment-${at}`,
    filename,
    size: content.length,
    content_type: "application/octet-stream",
    download_url: `https://inbound-cdn.resend.com/${id}/${filename}?signature=s`,
  }));
  const blank = { object: "email", id, cc: null, reply_to: null, html: null, text: null, headers: {} };
  if (!wantsAttachments) return [200, { ...blank, ...email, attachments: all.map(({ id }) => ({ id })) }];
  const start = all.findIndex((each) => each.id === searchParams.get("after")) + 1;
  return [200, { object: "list", data: all.slice(start, start + 2), has_more: start + 2 < all.length }];
}

function resendCdn({ url }, { received }) {
  const [, id, name] = url.split(/[/?]/);
  return [200, received.get(id).files[name]];
}

const SITES = { "api.postmarkapp.com": postmark, "api.resend.com": resend, "inbound-cdn.resend.com": resendCdn };

/**
 * A bus with email set up. `provider.sent` is what the provider took. Each entry of `provider.next` spoils one request:
 * `[status, body, headers]` answers in its place, `"hang up"` does the work and then drops the connection, a function
 * is awaited first, and null lets it pass.
 */
export async function startBusWithEmail(name = "postmark", { settings, ...email } = {}) {
  const provider = { sent: [], received: new Map(), idsByKey: new Map(), next: [], requests: [] };
  const server = await standIn(async (request, response) => {
    provider.requests.push(request);
    const twist = provider.next.shift();
    if (typeof twist === "function") await twist();
    const [status, body, headers] = Array.isArray(twist) ? twist : SITES[request.headers["x-site"]](request, provider);
    if (twist === "hang up") response.socket.destroy();
    else response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  const send = (url, _addresses, request) =>
    sendPinned(new URL(url.pathname + url.search, server.url), ["127.0.0.1"], {
      ...request,
      headers: { ...request.headers, "x-site": url.host },
    });
  const bus = await startBus({ toolsets: [...TOOLSETS], network: { ...fakeNetwork(), send }, settings });
  await bus.owner.call("set_email_settings", { provider: name, ...EMAIL, ...email });
  return Object.assign(bus, {
    provider,
    /** The link in the next email, which is then forgotten. */
    nextLink: async () => /http\S+/.exec((await until(() => provider.sent.shift())).text)[0],
  });
}

/** Posts an event as Svix does for Resend. */
export function postSigned(bus, secret, event, { at = Date.now(), body = JSON.stringify(event) } = {}) {
  const [id, timestamp] = [`msg_${randomUUID()}`, String(Math.floor(at / 1000))];
  const signature = createHmac("sha256", Buffer.from(secret.slice("whsec_".length), "base64"))
    .update(`${id}.${timestamp}.${JSON.stringify(event)}`)
    .digest("base64");
  const headers = { "svix-id": id, "svix-timestamp": timestamp, "svix-signature": `v1,b2xkZXI= v1,${signature}` };
  return fetch(`${bus.url}/email/inbound/resend`, { method: "POST", headers, body });
}

/** Posts an email as Postmark does, with the credentials from its webhook's URL. A generator gives it in pieces. */
export function postAsPostmark(webhookUrl, email) {
  const { origin, pathname, username, password } = new URL(webhookUrl);
  const headers = { "content-type": "application/json", authorization: `Basic ${btoa(`${username}:${password}`)}` };
  const body = typeof email === "function" ? email() : JSON.stringify(email);
  return fetch(origin + pathname, { method: "POST", headers, body, duplex: "half" });
}

/** `options` are those of the smtp-server package. `onMessage` may answer in its place, by throwing or never ending. */
export async function smtpServer({ onMessage = (_server) => {}, ...options } = {}) {
  const { SMTPServer } = await import("smtp-server");
  const [messages, logins] = [[], []];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    logger: false,
    onAuth({ username, password }, _session, done) {
      logins.push(username);
      done(password === PROVIDER_KEY ? null : new Error("Wrong password"), { user: username });
    },
    async onData(stream, { envelope, secure }, done) {
      const to = envelope.rcptTo.map(({ address }) => address);
      messages.push({ from: envelope.mailFrom.address, to, secure, raw: await text(stream) });
      await Promise.resolve(server)
        .then(onMessage)
        .then(() => done(), done);
    },
    ...options,
  });
  // A client that refuses the certificate is an error here.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return { port: server.server.address().port, messages, logins };
}
