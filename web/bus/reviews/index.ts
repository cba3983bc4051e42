import { Inbox } from "lucide-react";
import { type Feature, page } from "../../feature.ts";
import { WaitingCount } from "./queue.tsx";

export const reviews: Feature = {
  pages: [page("/", () => import("./needs-you-page.tsx"))],
  navigation: [
    { label: "Needs you", to: "/", icon: Inbox, key: "n", onTabBar: true, isCore: true, Count: WaitingCount },
  ],
  // Each kind tells of its own subject.
  activity: { "review.filed": null, "review.revised": null, "review.withdrawn": null, "review.decided": null },
};
