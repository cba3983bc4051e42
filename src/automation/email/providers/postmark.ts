import { callApi, failureIn, textIn } from "./api.ts";
import { type Provider, senderOf } from "./provider.ts";

export const postmark: Provider = {
  isRepeatable: false,
  async send({ services, account, secret }, { to, subject, text, headers }) {
    const answer = await callApi(services, "https://api.postmarkapp.com/email", {
      method: "POST",
      headers: { "x-postmark-server-token": secret },
      body: JSON.stringify({
        From: senderOf(account),
        To: to.join(", "),
        ReplyTo: account.replyTo,
        Subject: subject,
        TextBody: text,
        Headers: Object.entries(headers).map(([Name, Value]) => ({ Name, Value })),
        // Tracking would pass sign-in links through Postmark's redirector.
        TrackLinks: "None",
      }),
    });
    const { ErrorCode, MessageID, Message } = answer.fields;
    if (answer.status !== 200 || ErrorCode !== 0) return failureIn(answer);
    // It accepts mail of which only some recipients are inactive, and names those.
    return { kind: "sent", providerId: textIn(MessageID), detail: Message === "OK" ? undefined : textIn(Message) };
  },
};
