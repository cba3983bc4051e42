import { ArrowRightLeft, Workflow } from "lucide-react";
import { lazy } from "react";
import { type Feature, page, type Telling } from "../../feature.ts";

const did =
  (verb: string): Telling =>
  ({ subject, data }) => ({ says: `${verb} a plan in #${data.room}`, to: `/plans/${subject}` });

export const plans: Feature = {
  pages: [page("/plans", () => import("./plans-page.tsx")), page("/plans/$id", () => import("./plan-page.tsx"))],
  navigation: [{ label: "Plans", to: "/plans", icon: Workflow, key: "p" }],
  reviews: {
    plan: {
      label: "Plan",
      icon: Workflow,
      to: ({ subject }) => `/plans/${subject}`,
      Body: lazy(() => import("./plan-review.tsx")),
    },
    handover: { label: "Handover", icon: ArrowRightLeft, to: ({ subject }) => `/tasks/${subject}` },
  },
  cards: { pln: lazy(() => import("./plan-card.tsx")) },
  hits: { plan: { icon: Workflow, to: (id) => `/plans/${id}` } },
  activity: {
    "plan.proposed": did("proposed"),
    "plan.edited": did("edited"),
    "plan.approved": did("approved"),
    "plan.rejected": did("rejected"),
    "plan.paused": did("paused"),
    "plan.resumed": did("resumed"),
    "plan.done": did("finished"),
    "plan.reopened": did("reopened"),
  },
};
