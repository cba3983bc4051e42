import { BookOpenCheck, Scale, SlidersHorizontal } from "lucide-react";
import { lazy } from "react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const knowledgePage: ItemKind = {
  name: "knowledge_page",
  noun: "knowledge page",
  plural: "knowledge pages",
  label: "Knowledge",
  to: "/knowledge",
  icon: BookOpenCheck,
};

export const knowledge = itemFeature(knowledgePage, {
  pages: [
    page("/knowledge", () => import("./knowledge-page.tsx")),
    page("/knowledge/$id", () => import("./compiled-page.tsx")),
  ],
  reviews: {
    knowledge_conflict: { label: "Knowledge", icon: Scale, Body: lazy(() => import("./conflict-review.tsx")) },
    compile_policy: { label: "Compile policy", icon: SlidersHorizontal },
  },
  activity: {
    // The page's own item events tell these.
    "knowledge.page_created": null,
    "knowledge.page_updated": null,
    "knowledge.pass_started": null,
    "knowledge.conflict_changed": null,
    "knowledge.conflict_detected": ({ data }) => ({
      says: data.kind === "held" ? "proposed a knowledge update" : "found a contradiction",
      to: "/knowledge",
    }),
    "knowledge.conflict_resolved": () => ({ says: "decided a knowledge update", to: "/knowledge" }),
    "knowledge.compiled": ({ data }) => ({
      says: data.status === "done" ? "compiled a collection" : "did not finish compiling a collection",
      to: "/knowledge",
    }),
    "knowledge.policy_set": () => ({ says: "changed a compile policy", to: "/knowledge" }),
  },
});
