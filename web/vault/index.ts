import { KeyRound } from "lucide-react";
import { type Feature, page } from "../feature.ts";

const to = "/secrets";

export const vault: Feature = {
  pages: [page(to, () => import("./secrets-page.tsx"))],
  navigation: [{ label: "Secrets", to, icon: KeyRound, inWorkspace: true }],
  activity: {
    "secret.saved": ({ subject }) => ({ says: `saved the secret ${subject}`, to }),
    "secret.deleted": ({ subject }) => ({ says: `deleted the secret ${subject}`, to }),
    "secret.read": ({ subject, data: { tool, host } }) => ({
      says: host ? `sent the secret ${subject} to ${host} with ${tool}` : `read the secret ${subject}`,
      to,
    }),
  },
};
