import { Bookmark } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const link: ItemKind = { name: "link", noun: "link", label: "Links", to: "/links", icon: Bookmark };

export const links = itemFeature(link, {
  pages: [page("/links", () => import("./links-page.tsx")), page("/links/$id", () => import("./link-page.tsx"))],
});
