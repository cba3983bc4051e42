import { Zap } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const skill: ItemKind = { name: "skill", noun: "skill", label: "Skills", to: "/skills", icon: Zap };

export const skills = itemFeature(skill, {
  pages: [page("/skills", () => import("./skills-page.tsx")), page("/skills/$id", () => import("./skill-page.tsx"))],
});
