import { lazy } from "react";
import type { Feature, Telling } from "../../feature.ts";

const did =
  (verb: string): Telling =>
  ({ data }) => ({ says: `${verb} ${data.member}`, to: `/agents/${data.member}` });

export const wakers: Feature = {
  agentPanels: [lazy(() => import("./wake-ups-panel.tsx"))],
  settingsPanels: [lazy(() => import("./owner-url-panel.tsx"))],
  activity: {
    "waker.set": did("set up wake-ups for"),
    "waker.removed": did("ended wake-ups for"),
    "wake.failed": did("could not wake"),
    "wake.delivered": null,
  },
};
