import { lazy } from "react";
import type { Feature, Telling } from "../feature.ts";

const telling =
  (says: (what: string) => string): Telling =>
  ({ data }) => ({ says: says(data.purpose === "link" ? "a link by email" : "an email") });

export const email: Feature = {
  adminPanels: [lazy(() => import("./email-panel.tsx"))],
  activity: {
    "email.sent": telling((what) => `sent ${what}`),
    "email.failed": telling((what) => `could not send ${what}`),
    "email.unknown": telling((what) => `may have sent ${what}`),
    "email.queued": null,
    "email_settings.changed": () => ({ says: "changed the email settings", to: "/settings" }),
  },
};
