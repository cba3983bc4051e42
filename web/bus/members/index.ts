import { Bot } from "lucide-react";
import { lazy } from "react";
import { type Feature, page, type Telling } from "../../feature.ts";

export const didToAgent =
  (verb: string): Telling =>
  ({ subject }) => ({ says: `${verb} ${subject}`, to: `/agents/${subject}` });

const didToSelfOr =
  (says: string, verb: string): Telling =>
  (event) => ({ ...didToAgent(verb)(event), ...(event.actor === event.subject && { says }) });

export const members: Feature = {
  pages: [page("/agents", () => import("./agents-page.tsx")), page("/agents/$name", () => import("./agent-page.tsx"))],
  navigation: [{ label: "Agents", to: "/agents", icon: Bot, key: "a", keywords: ["connect"], isCore: true }],
  commands: [lazy(() => import("./agent-commands.tsx"))],
  agentPanels: [lazy(() => import("./profile-panel.tsx")), lazy(() => import("./keys-panel.tsx"))],
  activity: {
    "member.registered": didToSelfOr("joined", "added"),
    "member.updated": didToSelfOr("changed their profile", "changed the profile of"),
    "member.revoked": didToAgent("revoked"),
    "member.status_set": ({ data }) => ({ says: `is now ${data.status}` }),
    "key.created": ({ data }) => ({ says: `made a key for ${data.member}`, to: `/agents/${data.member}` }),
    "key.revoked": ({ subject }) => ({ says: `revoked the key ${subject}` }),
  },
};
