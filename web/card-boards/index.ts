import { SquareStack } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const cardBoard: ItemKind = {
  name: "card_board",
  noun: "card wall",
  label: "Card walls",
  to: "/cards",
  icon: SquareStack,
};

export const cardBoards = itemFeature(cardBoard, {
  pages: [page("/cards", () => import("./walls-page.tsx")), page("/cards/$id", () => import("./wall-page.tsx"))],
});
