import { CirclePause, MessagesSquare, UserPlus } from "lucide-react";
import { lazy } from "react";
import { type Feature, page, type Telling } from "../../feature.ts";
import { RoomShortcuts, UnreadCount } from "./rooms.tsx";

const did =
  (verb: (member: unknown, actor: string) => string): Telling =>
  ({ actor, data }) => ({ says: `${verb(data.member, actor)} #${data.room}`, to: `/rooms/${data.room}` });

export const rooms: Feature = {
  pages: [page("/rooms", () => import("./rooms-page.tsx")), page("/rooms/$name", () => import("./room-page.tsx"))],
  navigation: [{ label: "Rooms", to: "/rooms", icon: MessagesSquare, key: "r", onTabBar: true, Count: UnreadCount }],
  sidebar: [RoomShortcuts],
  commands: [lazy(() => import("./room-commands.tsx"))],
  reviews: {
    room_paused: { label: "Loop guard", icon: CirclePause, to: ({ subject }) => `/rooms/${subject}` },
    room_admission: { label: "Invitation", icon: UserPlus, to: ({ room }) => `/rooms/${room}` },
  },
  activity: {
    "room.created": did(() => "created"),
    "room.posted": did(() => "posted in"),
    "room.joined": did((member, actor) => (member === actor ? "joined" : `added ${member} to`)),
    "room.left": did((member, actor) => (member === actor ? "left" : `removed ${member} from`)),
    "room.restricted": ({ data }) => ({ says: `made #${data.room} invite-only`, to: `/rooms/${data.room}` }),
    "room.opened": did(() => "opened"),
    "room.paused": did(() => "reached the limit of agents' posts, which paused"),
    "room.resumed": did(() => "resumed"),
  },
};
