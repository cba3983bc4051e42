import { Sparkles } from "lucide-react";
import { type Feature, page, type Telling } from "../feature.ts";
import { UnreadChats } from "./unread.tsx";

const did =
  (says: string): Telling =>
  ({ subject }) => ({ says, to: `/chats/${subject.replace("chat:", "")}` });

export const chats: Feature = {
  pages: [
    page("/chats", () => import("./chats-page.tsx")),
    page("/chats/new", () => import("./new-chat-page.tsx")),
    page("/chats/ratings", () => import("./ratings-page.tsx")),
    page("/chats/$id", () => import("./chat-page.tsx")),
  ],
  navigation: [{ label: "Chat", to: "/chats", icon: Sparkles, key: "c", Count: UnreadChats }],
  activity: {
    "chat.created": did("started a chat"),
    "chat.joined": did("added someone to a team thread"),
    "chat.deleted": () => ({ says: "deleted a chat" }),
    "chat.left": null,
    "chat.posted": null,
    "chat.updated": null,
    "chat.rated": null,
  },
};
