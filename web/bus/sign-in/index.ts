import { lazy } from "react";
import type { Feature } from "../../feature.ts";

export const signIn: Feature = {
  settingsPanels: [lazy(() => import("./account-panels.tsx"))],
  activity: {
    "password.changed": ({ subject }) => ({ says: `set the password of ${subject}` }),
    "password_link.created": ({ subject }) => ({ says: `made a password link for ${subject}` }),
    "sessions.ended": () => ({ says: "signed out everywhere" }),
  },
};
