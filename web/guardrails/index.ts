import { ShieldCheck } from "lucide-react";
import { type Feature, page } from "../feature.ts";

const to = "/guardrails";

export const guardrails: Feature = {
  pages: [page(to, () => import("./guardrails-page.tsx"))],
  navigation: [{ label: "Guardrails", to, icon: ShieldCheck, inWorkspace: true }],
  activity: {
    "guardrail.saved": ({ subject }) => ({ says: `changed the guardrail ${subject}`, to }),
    "guardrail.deleted": ({ subject }) => ({ says: `deleted or reset the guardrail ${subject}`, to }),
    "guardrail.blocked": ({ subject }) => ({
      says: "refused a request that a guardrail blocked",
      to: `/runs/${subject}`,
    }),
    "guardrail.flagged": ({ subject }) => ({ says: "got a request that a guardrail flagged", to: `/runs/${subject}` }),
    "guardrail.error": ({ subject }) => ({
      says: "got a request that the guardrails could not check",
      to: `/runs/${subject}`,
    }),
  },
};
