import { MailOpen } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const inboundMessage: ItemKind = {
  name: "inbound_message",
  noun: "incoming message",
  plural: "incoming messages",
  label: "Incoming",
  to: "/incoming",
  icon: MailOpen,
};

export const incoming = itemFeature(inboundMessage, {
  pages: [
    page("/incoming", () => import("./incoming-page.tsx")),
    page("/incoming/$id", () => import("./message-page.tsx")),
  ],
  activity: {
    "message.received": ({ subject, data }) => ({
      says: ["manual", "other"].includes(String(data.source))
        ? "added an incoming message"
        : `received a message by ${data.source}`,
      to: `/incoming/${subject}`,
    }),
  },
});
