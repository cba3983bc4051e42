import { Mail, MessageCircleQuestionMark } from "lucide-react";
import { type BusEvent, type Feature, page } from "../../feature.ts";
import { UnreadCount } from "./threads.tsx";

const inThread = ({ data }: BusEvent, says: string) => ({ says, to: `/threads/${data.thread_id}` });

export const mail: Feature = {
  pages: [
    page("/threads", () => import("./threads-page.tsx")),
    page("/threads/$id", () => import("./thread-page.tsx")),
  ],
  navigation: [{ label: "Direct", to: "/threads", icon: Mail, key: "d", Count: UnreadCount }],
  reviews: { request: { label: "Question", icon: MessageCircleQuestionMark } },
  activity: {
    "message.sent": (event) => {
      const { kind, to } = event.data;
      return inThread(
        event,
        kind === "reply" ? `replied to ${to}` : `sent ${to} ${kind === "error" ? "an" : "a"} ${kind}`,
      );
    },
    "message.progressed": (event) => inThread(event, `reported progress to ${event.data.from}`),
    "message.expired": (event) => inThread(event, `closed a request that ${event.data.to} left unanswered`),
    "message.acked": null,
  },
};
