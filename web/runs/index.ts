import { Footprints } from "lucide-react";
import { lazy } from "react";
import { type Feature, page } from "../feature.ts";

export const runs: Feature = {
  pages: [page("/runs", () => import("./runs-page.tsx")), page("/runs/$id", () => import("./run-page.tsx"))],
  navigation: [{ label: "Runs", to: "/runs", icon: Footprints, inWorkspace: true }],
  afterMessages: [lazy(() => import("./live-answers.tsx"))],
  activity: {
    "run.started": null,
    "run.stepped": null,
    "run.waiting": null,
    "run.resumed": null,
    "run.ended": ({ subject, data }) => ({
      says:
        { done: "finished a run", stopped: `stopped a run of ${data.agent}` }[String(data.status)] ??
        "could not finish a run",
      to: `/runs/${subject}`,
    }),
  },
};
