import { Users } from "lucide-react";
import { lazy } from "react";
import { type Feature, page } from "../../feature.ts";

const to = "/people";

export const people: Feature = {
  pages: [page("/people", () => import("./people-page.tsx")), page("/people/$name", () => import("./person-page.tsx"))],
  navigation: [{ label: "People", to, icon: Users, key: "e", keywords: ["invite", "members", "users"], isCore: true }],
  commands: [lazy(() => import("./person-commands.tsx"))],
  settingsPanels: [lazy(() => import("./profile-panel.tsx")), lazy(() => import("./personal-keys-panel.tsx"))],
  activity: {
    "member.role_set": ({ subject, data }) => ({
      says: `made ${subject} ${data.role === "admin" ? "an administrator" : "a member"}`,
      to: `${to}/${subject}`,
    }),
    "invite.created": () => ({ says: "made an invite", to }),
    "invite.switched": ({ data }) => ({ says: `turned an invite ${data.enabled ? "on" : "off"}`, to }),
    "invite.deleted": () => ({ says: "deleted an invite", to }),
    // The newcomer's own line tells of it.
    "invite.used": null,
  },
};
