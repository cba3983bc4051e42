import { Settings } from "lucide-react";
import { lazy } from "react";
import { type Feature, page } from "../feature.ts";

export const settings: Feature = {
  pages: [page("/settings", () => import("./settings-page.tsx"))],
  navigation: [
    {
      label: "Settings",
      to: "/settings",
      icon: Settings,
      key: "s",
      keywords: ["models", "password", "notifications", "keys"],
      isCore: true,
    },
  ],
  settingsPanels: [lazy(() => import("./appearance-panel.tsx"))],
};
