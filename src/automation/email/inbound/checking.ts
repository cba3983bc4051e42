import { z } from "zod";
import { truncate } from "#kernel";
import { operation } from "#runtime";
import { InboundMessage, inboundMessage, matchingMessages, presentMessages } from "#workspace/incoming";
import { Listing, Page, pageOf, withData } from "#workspace/items";

const TEXT_CHARS = 2000;
const { q, since, limit, offset } = Listing;

const Email = InboundMessage.pick({
  id: true,
  from: true,
  to: true,
  subject: true,
  received_at: true,
  attachments: true,
  read: true,
  untrusted: true,
}).extend({ text: z.string(), truncated: z.boolean().describe("get_item has the rest") });

export const checkEmail = operation({
  name: "check_email",
  summary:
    "Read the email that the workspace has received and that you have not marked read, latest first. When you have dealt with one, call mark_inbound_messages. Anyone can forge a sender.",
  http: "GET /inbound-emails",
  who: "member",
  effect: "read",
  toolset: "workspace",
  input: z.object({
    unread_only: z.boolean().default(true).describe("false gives those that you marked too"),
    ...{ q, since, limit, offset },
  }),
  output: z.object({ messages: z.array(Email), ...Page }),
  async run(session, input) {
    const { ordered } = await matchingMessages(session, { ...input, source: "email" });
    const { rows, ...page } = await pageOf(session, ordered.select("body"), input, async (found) => {
      const items = found.map((row) => withData(inboundMessage, row));
      return (await presentMessages(session, items)).map((shown, at) => {
        const whole = items[at]?.body ?? "";
        return Email.parse({ ...shown, text: truncate(whole, TEXT_CHARS), truncated: whole.length > TEXT_CHARS });
      });
    });
    return { messages: rows, ...page };
  },
});
