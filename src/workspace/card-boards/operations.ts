import { z } from "zod";
import { PageBudget } from "#kernel";
import { type Card, inPriorityOrder } from "#kernel/canvas";
import { operation, type View } from "#runtime";
import { BLANK, type Canvas, listCanvases, mergeEdits, outlinesOf } from "#workspace/canvas";
import {
  createItem,
  Filing,
  fileItem,
  ItemRef,
  ItemShape,
  isForModel,
  Listing,
  Page,
  presentItem,
  requireItem,
  Sharing,
  Title,
  Version,
} from "#workspace/items";
import { addingCards, CardChanges, CardIds, changingCards, NewCards } from "./cards.ts";
import { CardShape, cardBoard, MAX_CARDS } from "./kind.ts";

const Wall = ItemShape.extend({ card_count: z.int() });
const WithNewCards = Wall.extend({ card_ids: z.array(z.string()) });

const counted = <Shown extends Canvas["data"]>(shown: Shown) => ({ ...shown, card_count: shown.element_count });
const present = async (view: View, wall: Canvas) => counted(await presentItem(view, wall));
const cardsOn = ({ db }: View, wall: Canvas) => outlinesOf<Card>(db, wall.id);

const common = { who: "member", toolset: "workspace" } as const;

export const createCardBoard = operation({
  ...common,
  name: "create_card_board",
  summary: "Start a wall of cards that people can drag about. A card's place is its priority: top first, then left.",
  http: "POST /card-boards",
  effect: "write",
  creates: true,
  input: z.object({ title: Title, cards: NewCards.default([]), visibility: Sharing, ...Filing }),
  output: WithNewCards,
  async run(change, { title, cards, visibility, ...filing }) {
    const blank = await createItem(change, cardBoard, { title, data: BLANK, visibility });
    const edits = addingCards([], cards);
    const wall = edits.length > 0 ? await mergeEdits(change, cardBoard, blank, edits) : blank;
    await fileItem(change, cardBoard, wall, filing);
    return { ...(await present(change, wall)), card_ids: edits.map(({ id }) => id) };
  },
});

export const addCards = operation({
  ...common,
  name: "add_cards",
  summary: "Add cards to a wall. Unless you place them, they rank after those that are there.",
  http: "POST /card-boards/:id/cards",
  effect: "write",
  creates: true,
  input: z.object({ id: ItemRef, cards: NewCards.min(1) }),
  output: WithNewCards,
  async run(change, { id, cards }) {
    const before = await requireItem(change, cardBoard, id);
    const edits = addingCards(await cardsOn(change, before), cards);
    const wall = await mergeEdits(change, cardBoard, before, edits);
    return { ...(await present(change, wall)), card_ids: edits.map((edit) => edit.id) };
  },
});

export const updateCardBoard = operation({
  ...common,
  name: "update_card_board",
  summary: "Rename or share a card wall, or change, move and remove its cards. What you leave out stays as it is.",
  http: "PATCH /card-boards/:id",
  effect: "write",
  input: z.object({
    id: ItemRef,
    title: Title.optional(),
    cards: CardChanges,
    remove: CardIds.describe("Ids of cards to remove"),
    visibility: Sharing,
    version: Version,
    ...Filing,
  }),
  output: Wall,
  async run(change, { id, title, cards, remove, visibility, version, ...filing }) {
    const before = await requireItem(change, cardBoard, id);
    const edits = changingCards(await cardsOn(change, before), cards, remove);
    const wall = await mergeEdits(change, cardBoard, before, edits, { title, visibility, version });
    await fileItem(change, cardBoard, wall, filing);
    return present(change, wall);
  },
});

export const getCardBoard = operation({
  ...common,
  name: "get_card_board",
  summary: "Read a wall's cards in priority order, the most important first.",
  http: "GET /card-boards/:id",
  effect: "read",
  input: z.object({ id: ItemRef, offset: Listing.offset }),
  output: Wall.extend({ cards: z.array(CardShape.extend({ id: z.string(), rank: z.int() })), ...Page }),
  async run(session, { id, offset }) {
    const wall = await requireItem(session, cardBoard, id);
    const ranked = inPriorityOrder(await cardsOn(session, wall)).map((card, index) => ({ ...card, rank: index + 1 }));
    const rest = ranked.slice(offset);
    const cards = isForModel(session) ? new PageBudget(session.actor, MAX_CARDS).take(rest).rows : rest;
    return { ...(await present(session, wall)), cards, count: cards.length, more: cards.length < rest.length };
  },
});

export const listCardBoards = operation({
  ...common,
  name: "list_card_boards",
  summary: "List card walls, latest change first.",
  http: "GET /card-boards",
  effect: "read",
  input: z.object(Listing),
  output: z.object({ card_boards: z.array(Wall), ...Page }),
  async run(session, input) {
    const { rows, ...page } = await listCanvases(session, cardBoard, input);
    return { card_boards: rows.map(counted), ...page };
  },
});
