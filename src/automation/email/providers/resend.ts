import { callApi, failureIn, refusalIn, textIn } from "./api.ts";
import { type Provider, senderOf } from "./provider.ts";

export const RESEND_API = "https://api.resend.com";

export const resend: Provider = {
  // For 24 hours, which is longer than an email waits here.
  isRepeatable: true,
  async send({ services, account, secret }, { id, to, subject, text, headers }) {
    const answer = await callApi(services, `${RESEND_API}/emails`, {
      method: "POST",
      headers: { authorization: `Bearer ${secret}`, "idempotency-key": id },
      body: JSON.stringify({ from: senderOf(account), to, reply_to: account.replyTo, subject, text, headers }),
    });
    const providerId = textIn(answer.fields.id);
    const reason = textIn(answer.fields.name) ?? "";
    if (answer.status === 200 && providerId) return { kind: "sent", providerId };
    if (reason === "concurrent_idempotent_requests") return { kind: "unknown", detail: refusalIn(answer) };
    // These come as 429 too, but last for the day or the month.
    if (reason.endsWith("_quota_exceeded")) return { kind: "refused", detail: refusalIn(answer) };
    return failureIn(answer);
  },
};
