import { lazy } from "react";
import type { Feature } from "../feature.ts";

const to = "/settings";

export const preferences: Feature = {
  adminPanels: [lazy(() => import("./time-zone-panel.tsx")), lazy(() => import("./features-panel.tsx"))],
  activity: {
    "preferences.time_zone_set": ({ subject }) => ({ says: `set the time zone to ${subject}`, to }),
    "preferences.flag_set": ({ subject, data }) => ({ says: `turned ${subject} ${data.enabled ? "on" : "off"}`, to }),
  },
};
