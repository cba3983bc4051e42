import { BookA } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const term: ItemKind = { name: "term", noun: "term", label: "Terms", to: "/terms", icon: BookA };

export const terms = itemFeature(term, {
  pages: [page("/terms", () => import("./terms-page.tsx")), page("/terms/$id", () => import("./term-page.tsx"))],
});
