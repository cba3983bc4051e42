import { defineCanvas } from "#workspace/canvas";
import { describeBoard } from "./describing.ts";
import { Element, outlineOf } from "./element.ts";

export const whiteboard = defineCanvas({
  name: "whiteboard",
  noun: "whiteboard",
  idPrefix: "wbd",
  maxElements: 5000,
  element: Element,
  outline: outlineOf,
  describe: describeBoard,
});
