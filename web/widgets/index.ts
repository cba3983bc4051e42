import { LayoutGrid } from "lucide-react";
import { type Feature, type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const widget: ItemKind = {
  name: "widget",
  noun: "widget",
  label: "Widgets",
  to: "/home/widgets",
  icon: LayoutGrid,
};

export const widgets: Feature = {
  ...itemFeature(widget, {
    pages: [
      page("/home/widgets", () => import("./widgets-page.tsx")),
      page("/home/widgets/$id", () => import("./widget-page.tsx")),
    ],
  }),
  // They are reached from Home.
  navigation: [],
};
