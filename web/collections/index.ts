import { Library } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const collection: ItemKind = {
  name: "collection",
  noun: "collection",
  label: "Collections",
  to: "/collections",
  icon: Library,
  isNeverFiled: true,
};

export const collections = itemFeature(collection, {
  pages: [
    page("/collections", () => import("./collections-page.tsx")),
    page("/collections/$id", () => import("./collection-page.tsx")),
  ],
  activity: {
    "collection.item_added": ({ subject }) => ({
      says: "filed an item in a collection",
      to: `/collections/${subject}`,
    }),
    "collection.item_removed": ({ subject }) => ({
      says: "took an item out of a collection",
      to: `/collections/${subject}`,
    }),
  },
});
