import { lazy } from "react";
import { type Feature, page } from "../feature.ts";

export const models: Feature = {
  pages: [page("/settings/models", () => import("./models-page.tsx"))],
  adminPanels: [lazy(() => import("./models-panel.tsx"))],
  activity: { "model.changed": ({ subject }) => ({ says: `changed the ${subject} model`, to: "/settings" }) },
};
