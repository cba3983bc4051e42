import { Braces } from "lucide-react";
import { type Feature, page } from "../feature.ts";
import { inWords } from "../ui/words.ts";

// Not at /api: under /chat, that is the web app's own routes.
export const apiGuide: Feature = {
  pages: [page("/api-guide", () => import("./api-page.tsx"))],
  navigation: [{ label: "API", to: "/api-guide", icon: Braces, inWorkspace: true }],
  activity: {
    "tool.run": ({ data: { tool, outcome } }) => ({
      says:
        outcome === "ok"
          ? `ran ${tool}`
          : `could not run ${tool ?? "a tool"}: ${inWords(String(outcome)).toLowerCase()}`,
    }),
  },
};
