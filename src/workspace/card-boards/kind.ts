import { z } from "zod";
import { CARD_COLORS, inPriorityOrder, MAX_CARD_CHARS, WALL_SIZE } from "#kernel/canvas";
import { defineCanvas } from "#workspace/canvas";

export const MAX_CARDS = 1000;

export const Coordinate = z.number().min(0).max(WALL_SIZE);
export const CardShape = z.object({
  text: z.string().max(MAX_CARD_CHARS),
  color: z.enum(CARD_COLORS),
  x: Coordinate,
  y: Coordinate,
});

/** A wall of cards, where a card's place is its priority. */
export const cardBoard = defineCanvas({
  name: "card_board",
  noun: "card wall",
  idPrefix: "crd",
  maxElements: MAX_CARDS,
  element: CardShape,
  outline: (card) => card,
  describe: (cards) =>
    inPriorityOrder(cards)
      .map(({ text, color }, index) => `${index + 1}. ${text.trim().replaceAll("\n", "\n   ")} (${color})`)
      .join("\n"),
});
