import { StickyNote } from "lucide-react";
import { type Feature, page } from "../../feature.ts";

const notePath = (key: string) => `/board/${encodeURIComponent(key)}`;

export const board: Feature = {
  pages: [page("/board/{-$start}", () => import("./board-page.tsx"))],
  navigation: [{ label: "Board", to: "/board", icon: StickyNote, key: "b" }],
  hits: { board: { icon: StickyNote, to: notePath } },
  activity: { "board.updated": ({ subject }) => ({ says: `wrote ${subject} on the board`, to: notePath(subject) }) },
};
