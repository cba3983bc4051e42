import { Brain } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const memory: ItemKind = {
  name: "memory",
  noun: "memory",
  plural: "memories",
  label: "Memory",
  to: "/memory",
  icon: Brain,
  visibilities: ["personal"],
  isNeverFiled: true,
};

export const memories = itemFeature(memory, {
  pages: [page("/memory", () => import("./memories-page.tsx")), page("/memory/$id", () => import("./memory-page.tsx"))],
});
