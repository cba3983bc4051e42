import { lazy } from "react";
import { type Feature, page } from "../../feature.ts";

export const signIn: Feature = {
  pages: [page("/confirm-email", () => import("./confirm-email-page.tsx"))],
  settingsPanels: [lazy(() => import("./account-panels.tsx"))],
  activity: {
    "password.changed": ({ subject }) => ({ says: `set the password of ${subject}` }),
    "password_link.created": ({ subject }) => ({ says: `made a password link for ${subject}` }),
    "email_address.changed": ({ subject }) => ({ says: `changed the email address of ${subject}` }),
    "email_address.requested": null,
    "sessions.ended": () => ({ says: "signed out everywhere" }),
  },
};
