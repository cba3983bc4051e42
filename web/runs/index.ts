import { Footprints } from "lucide-react";
import { lazy } from "react";
import { type Feature, page } from "../feature.ts";
import { SERVER } from "../ui/avatar.tsx";

export const runs: Feature = {
  pages: [page("/runs", () => import("./runs-page.tsx")), page("/runs/$id", () => import("./run-page.tsx"))],
  navigation: [{ label: "Runs", to: "/runs", icon: Footprints, inWorkspace: true }],
  commands: [lazy(() => import("./tabs.tsx"))],
  afterMessages: [lazy(() => import("./live-answers.tsx"))],
  activity: {
    "run.started": null,
    "run.stepped": null,
    "run.waiting": null,
    "run.resumed": null,
    "run.ended": ({ subject, data }) => ({
      says:
        {
          done: "finished a run",
          stopped: `stopped a run of ${data.agent === SERVER ? `the ${data.trigger}` : data.agent}`,
        }[String(data.status)] ?? "could not finish a run",
      to: `/runs/${subject}`,
    }),
  },
};
