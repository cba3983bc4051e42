import { Activity } from "lucide-react";
import { type Feature, page } from "../../feature.ts";

export const activity: Feature = {
  pages: [page("/activity", () => import("./activity-page.tsx"))],
  navigation: [{ label: "Activity", to: "/activity", icon: Activity, key: "y", onTabBar: true }],
};
