import { FlaskConical } from "lucide-react";
import { type Feature, page } from "../feature.ts";

const told = (verb: string) => () => ({ says: `${verb} an eval suite`, to: "/runs/evals" });

export const evals: Feature = {
  pages: [
    page("/runs/evals", () => import("./suites-page.tsx")),
    page("/runs/evals/$id", () => import("./suite-page.tsx")),
    page("/runs/eval-runs/$id", () => import("./comparison-page.tsx")),
  ],
  runResults: { eval: { icon: FlaskConical, to: (id) => `/runs/eval-runs/${id}` } },
  activity: { "eval.created": told("made"), "eval.updated": told("changed"), "eval.deleted": told("deleted") },
};
