import { Shapes } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const whiteboard: ItemKind = {
  name: "whiteboard",
  noun: "whiteboard",
  label: "Whiteboards",
  to: "/whiteboards",
  icon: Shapes,
};

export const whiteboards = itemFeature(whiteboard, {
  pages: [
    page("/whiteboards", () => import("./whiteboards-page.tsx")),
    page("/whiteboards/$id", () => import("./whiteboard-page.tsx")),
  ],
  activity: { "whiteboard.image_added": null },
});
