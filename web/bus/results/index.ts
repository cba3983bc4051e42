import { PackageCheck } from "lucide-react";
import { lazy } from "react";
import { type Feature, page, type Telling } from "../../feature.ts";

const did =
  (verb: string): Telling =>
  ({ subject, data }) => ({ says: `${verb} a result in #${data.room}`, to: `/results/${subject}` });

export const results: Feature = {
  pages: [page("/results/$id", () => import("./result-page.tsx"))],
  reviews: {
    result: {
      label: "Result",
      icon: PackageCheck,
      to: ({ subject }) => `/results/${subject}`,
      Body: lazy(() => import("./result-review.tsx")),
    },
  },
  cards: { res: lazy(() => import("./result-card.tsx")) },
  activity: {
    "result.posted": did("posted"),
    "result.approved": did("approved"),
    "result.changes_requested": did("requested changes to"),
    "result.reopened": did("took back the decision on"),
  },
};
