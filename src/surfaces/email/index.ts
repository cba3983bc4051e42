import { auth } from "hono/utils/basic-auth";
import pLimit from "p-limit";
import { admitPostmark, receiveFromPostmark, receiveFromResend } from "#automation/email";
import type { Services } from "#runtime";
import { type Http, type HttpContext, limitsOwnBody, limitTo, readJson } from "#surfaces/http";

/** Postmark allows 35 MB of attachments, and sends them in base64. */
const limitEmail = limitTo(64 << 20);
const SMALL_BYTES = 2 << 20;

/** The providers' inbound webhooks. Postmark tries again after any answer but 200. */
export function mountInboundEmail(http: Http, services: Services): void {
  // Anyone can send many large emails, and each is in memory several times over while it is read.
  const inTurn = pLimit(1);
  http.post(
    "/email/inbound/postmark",
    limitsOwnBody(async (c: HttpContext) => {
      const destination = await admitPostmark(services, auth(c.req.raw)?.password).catch((error) => {
        c.header("www-authenticate", 'Basic realm="agent-bus"');
        throw error;
      });
      const receive = async () => {
        await limitEmail(c, async () => {});
        await receiveFromPostmark(services, destination, await readJson(c));
      };
      await (Number(c.req.header("content-length")) <= SMALL_BYTES ? receive() : inTurn(receive));
      return c.json({ ok: true });
    }),
  );

  http.post("/email/inbound/resend", async (c) => {
    await receiveFromResend(services, Buffer.from(await c.req.arrayBuffer()), (name) => c.req.header(name));
    return c.json({ ok: true });
  });
}
