import { lazy } from "react";
import type { Feature } from "../../feature.ts";
import { didToAgent } from "../members/index.ts";

export const grants: Feature = {
  agentPanels: [
    lazy(() => import("./setup-panel.tsx")),
    lazy(() => import("./connections-panel.tsx")),
    lazy(() => import("./clients-panel.tsx")),
  ],
  activity: {
    "pairing_code.created": didToAgent("made a pairing code for"),
    "member.via_set": didToAgent("changed whose connection may act as"),
    "grant.created": ({ data }) => ({ says: `connected a client as ${data.agent}`, to: `/agents/${data.agent}` }),
    "grant.revoked": ({ data }) => ({
      says: `ended a connection of ${data.agent}: ${data.reason}`,
      to: `/agents/${data.agent}`,
    }),
    "oauth_client.saved": ({ subject }) => ({ says: `saved the static client ${subject}` }),
    "oauth_client.removed": ({ subject }) => ({ says: `removed the static client ${subject}` }),
  },
};
