import { Repeat } from "lucide-react";
import { type Feature, page } from "../feature.ts";

export const loops: Feature = {
  pages: [
    page("/runs/loops", () => import("./loops-page.tsx")),
    page("/runs/loops/$id", () => import("./loop-page.tsx")),
    page("/runs/loop-runs/$id", () => import("./loop-run-page.tsx")),
  ],
  runResults: { loop: { icon: Repeat, to: (id) => `/runs/loop-runs/${id}` } },
};
