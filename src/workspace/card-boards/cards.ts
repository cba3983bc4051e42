// Turns the loose cards that a model writes into edits.
import { z } from "zod";
import { notFound, preview, Text } from "#kernel";
import { CARD_COLORS, type Card, type Edit, MAX_CARD_CHARS, nextPlace } from "#kernel/canvas";
import { ElementId, newElementId } from "#workspace/canvas";
import { Coordinate } from "./kind.ts";

const MAX_AT_ONCE = 100;
const NEAREST_COLORS = new Map([
  ["grey", "gray"],
  ["red", "pink"],
  ["violet", "purple"],
]);

const Color = z.preprocess((given) => {
  const name = typeof given === "string" ? given.trim().toLowerCase() : given;
  return NEAREST_COLORS.get(name as string) ?? name;
}, z.enum(CARD_COLORS));

const LooseCard = z.object({
  text: Text.max(MAX_CARD_CHARS).describe(`Up to ${MAX_CARD_CHARS} characters`),
  color: Color.optional(),
  x: Coordinate.optional().describe("Pixels from the left. Leave x and y out to rank it last"),
  y: Coordinate.optional().describe("Pixels from the top"),
});

export const NewCards = z
  .array(z.preprocess((card) => (typeof card === "string" ? { text: card } : card), LooseCard))
  .max(MAX_AT_ONCE)
  .describe(`Up to ${MAX_AT_ONCE}, most important first`);

export const CardChanges = z
  .array(LooseCard.partial().extend({ id: ElementId, x: Coordinate.optional(), y: Coordinate.optional() }))
  .max(MAX_AT_ONCE)
  .default([])
  .describe(`Up to ${MAX_AT_ONCE} cards to rewrite, recolour or move, by id`);

export const CardIds = z.array(ElementId).max(MAX_AT_ONCE).default([]);

type PlacedCard = Card & { id: string };

export function addingCards(wall: readonly PlacedCard[], cards: z.output<typeof NewCards>): Edit[] {
  const taken = [...wall];
  return cards.map(({ text, color = "yellow", x, y }) => {
    const free = nextPlace(taken);
    const [id, create] = [newElementId(), { text, color, x: x ?? free.x, y: y ?? free.y }];
    taken.push({ id, ...create });
    return { id, create };
  });
}

export function changingCards(wall: readonly PlacedCard[], changes: z.output<typeof CardChanges>, remove: string[]) {
  const edits: Edit[] = [
    ...changes.map(({ id, ...set }) => ({ id, set })),
    ...remove.map((id) => ({ id, remove: true })),
  ];
  const unknown = edits.find(({ id }) => !wall.some((card) => card.id === id));
  if (unknown) throw notFound(`This wall has no card ${preview(unknown.id, 60)}. Take ids from get_card_board.`);
  return edits;
}
