import { z } from "zod";
import { invalid } from "#kernel";
import { operation } from "#runtime";
import { BLANK, ElementId, listCanvases, mergeEdits, outlinesOf } from "#workspace/canvas";
import {
  createItem,
  Filing,
  fileItem,
  ItemRef,
  ItemShape,
  Listing,
  Page,
  presentItem,
  requireItem,
  Sharing,
  TextOffset,
  TextPage,
  Title,
  textPageOf,
  Version,
} from "#workspace/items";
import { draw } from "./drawing.ts";
import type { Outline } from "./element.ts";
import { Direction, Figures } from "./figures.ts";
import { whiteboard } from "./kind.ts";

const Board = ItemShape.extend({ element_count: z.int() });
const Drawn = Board.extend({ element_ids: z.array(z.string()) });

const common = { who: "member", toolset: "workspace" } as const;
const loadLayout = () => import("@dagrejs/dagre");

export const createWhiteboard = operation({
  ...common,
  name: "create_whiteboard",
  summary:
    "Start a whiteboard that people can draw on too. For a flowchart, give shapes with an id and a label, and arrows with from and to: it is laid out for you.",
  http: "POST /whiteboards",
  effect: "write",
  creates: true,
  input: z.object({ title: Title, elements: Figures, direction: Direction, visibility: Sharing, ...Filing }),
  output: Drawn,
  prepare: loadLayout,
  async run(change, { title, elements, direction, visibility, ...filing }, dagre) {
    const { edits, ids } = draw(dagre, [], { elements, direction });
    const blank = await createItem(change, whiteboard, { title, data: BLANK, visibility });
    const board = edits.length > 0 ? await mergeEdits(change, whiteboard, blank, edits) : blank;
    await fileItem(change, whiteboard, board, filing);
    return { ...(await presentItem(change, board)), element_ids: ids };
  },
});

export const updateWhiteboard = operation({
  ...common,
  name: "update_whiteboard",
  summary:
    "Draw on a whiteboard, change or remove what is there by id, or rename it. Arrows may join new shapes to old ones. What you leave out stays as it is.",
  http: "PATCH /whiteboards/:id",
  effect: "write",
  input: z.object({
    id: ItemRef,
    title: Title.optional(),
    elements: Figures,
    direction: Direction,
    remove: z.array(ElementId).max(200).default([]).describe("Up to 200 ids. A shape's arrows go with it"),
    mode: z.enum(["append", "replace"]).default("append").describe("replace first erases everything, by anyone"),
    visibility: Sharing,
    version: Version,
    ...Filing,
  }),
  output: Drawn,
  prepare: loadLayout,
  async run(change, { id, title, visibility, version, collection, collections, ...drawing }, dagre) {
    if (drawing.mode === "replace" && drawing.elements.length === 0)
      throw invalid("With mode replace, give the elements that take the place of those on the board.");
    const before = await requireItem(change, whiteboard, id);
    const { edits, ids } = draw(dagre, await outlinesOf<Outline>(change.db, before.id), drawing);
    const board = await mergeEdits(change, whiteboard, before, edits, { title, visibility, version });
    await fileItem(change, whiteboard, board, { collection, collections });
    return { ...(await presentItem(change, board)), element_ids: ids };
  },
});

export const getWhiteboard = operation({
  ...common,
  name: "get_whiteboard",
  summary:
    "Read a whiteboard as text: its shapes, words and arrows, with their ids and places. While more is true, call again with next_offset as offset.",
  http: "GET /whiteboards/:id",
  effect: "read",
  input: z.object({ id: ItemRef, offset: TextOffset }),
  output: Board.extend(TextPage),
  async run(session, { id, offset }) {
    const board = await requireItem(session, whiteboard, id);
    const text = await whiteboard.render(board, session.db);
    return { ...(await presentItem(session, board)), ...textPageOf(session, text, offset) };
  },
});

export const listWhiteboards = operation({
  ...common,
  name: "list_whiteboards",
  summary: "List whiteboards, latest change first.",
  http: "GET /whiteboards",
  effect: "read",
  input: z.object(Listing),
  output: z.object({ whiteboards: z.array(Board), ...Page }),
  async run(session, input) {
    const { rows, ...page } = await listCanvases(session, whiteboard, input);
    return { whiteboards: rows, ...page };
  },
});
