import { defineFeature } from "#runtime";
import { deletion } from "#workspace/items";
import { cardBoard } from "./kind.ts";
import { addCards, createCardBoard, getCardBoard, listCardBoards, updateCardBoard } from "./operations.ts";

export { cardBoard };

export const cardBoards = defineFeature({
  kinds: [cardBoard],
  operations: [
    createCardBoard,
    getCardBoard,
    listCardBoards,
    addCards,
    updateCardBoard,
    deletion(cardBoard, "delete_card_board", "DELETE /card-boards/:id"),
  ],
});
