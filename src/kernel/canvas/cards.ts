export const CARD_COLORS = ["yellow", "orange", "pink", "purple", "blue", "green", "gray"] as const;
export const CARD = { width: 208, height: 144, gap: 24 };
export const MAX_CARD_CHARS = 2000;
/** How far a wall reaches, right and down from its corner. */
export const WALL_SIZE = 100_000;

export type Card = { text: string; color: (typeof CARD_COLORS)[number]; x: number; y: number };
type Place = Pick<Card, "x" | "y">;

const COLUMNS = 4;
/** Nobody lines cards up to the pixel, so one that is less than this below a row's highest is in that row. */
const ROW_TOLERANCE = CARD.height / 3;

/** As a page is read: row by row from the top, each from the left. */
export function inPriorityOrder<Each extends Place & { id: string }>(cards: readonly Each[]): Each[] {
  const rows: { top: number; cards: Each[] }[] = [];
  for (const card of cards.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row && card.y - row.top < ROW_TOLERANCE) row.cards.push(card);
    else rows.push({ top: card.y, cards: [card] });
  }
  return rows.flatMap((row) => row.cards.sort((a, b) => a.x - b.x || a.y - b.y || (a.id < b.id ? -1 : 1)));
}

/** A place that covers no card, and ranks after them all. */
export function nextPlace(cards: readonly (Place & { id: string })[]): Place {
  const { width, height, gap } = CARD;
  const last = inPriorityOrder(cards).at(-1);
  if (!last) return { x: gap, y: gap };
  const beside = { x: last.x + width + gap, y: last.y };
  const isFree = cards.every(({ x, y }) => Math.abs(x - beside.x) >= width || Math.abs(y - beside.y) >= height);
  if (isFree && beside.x < COLUMNS * (width + gap)) return beside;
  return { x: gap, y: Math.min(Math.max(...cards.map(({ y }) => y)) + height + gap, WALL_SIZE) };
}
