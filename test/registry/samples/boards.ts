import { PNG } from "../../support/images.ts";
import { OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const shared = { title: OTHERS_WORDS, visibility: "workspace" };
const flow = [
  { id: "a", label: "ask the walrus" },
  { id: "b", type: "diamond" },
  { from: "a", to: "b" },
];

const made =
  (maker, name, given) =>
  (input = {}) =>
  async (scene) => ({ id: (await scene[maker].call(name, given)).id, ...input });
const othersBoard = made("claude", "create_whiteboard", { ...shared, elements: [{ label: OTHERS_WORDS }] });
const othersWall = made("claude", "create_card_board", { ...shared, cards: [OTHERS_WORDS] });

export const samples = {
  create_whiteboard: { title: "The way of a request", elements: flow, collection: "Ops" },
  get_whiteboard: othersBoard(),
  list_whiteboards: othersBoard(),
  update_whiteboard: othersBoard({ elements: flow }),
  delete_whiteboard: made("codex", "create_whiteboard", { title: "Old" })(),
  add_whiteboard_image: othersBoard({ data_base64: PNG.toString("base64") }),

  create_card_board: { title: "Ideas for spring", cards: [{ text: "feed the walrus", color: "blue" }] },
  get_card_board: othersWall(),
  list_card_boards: othersWall(),
  add_cards: othersWall({ cards: [{ text: "feed the walrus" }] }),
  update_card_board: othersWall({ title: "A better title" }),
  delete_card_board: made("codex", "create_card_board", { title: "Old" })(),

  get_canvas: othersWall(),
  get_canvas_elements: othersBoard(),
  edit_canvas_elements: othersWall({
    edits: [{ id: "a", create: { text: "feed the walrus", color: "blue", x: 0, y: 0 } }],
  }),
  watch_canvas: othersWall({ tab: "one" }),
  point_at_canvas: othersWall({ tab: "one", pointer: { x: 1, y: 2 } }),
};
