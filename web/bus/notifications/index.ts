import { lazy } from "react";
import type { Feature } from "../../feature.ts";

export const notifications: Feature = { settingsPanels: [lazy(() => import("./push-panel.tsx"))] };
