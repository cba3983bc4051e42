import { lazy } from "react";
import type { Feature } from "../feature.ts";

export const models: Feature = {
  adminPanels: [lazy(() => import("./models-panel.tsx"))],
  activity: { "model.changed": ({ subject }) => ({ says: `changed the ${subject} model`, to: "/settings" }) },
};
