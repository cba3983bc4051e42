import { isBlank } from "#runtime";
import type { Placed } from "./element.ts";
import { type Figure, paintOf } from "./figures.ts";
import { centreOf } from "./geometry.ts";
import { fit, letter } from "./lettering.ts";
import { INK, type Sketch, TEXT_STYLE } from "./sketch.ts";

const FONT_SIZE = 20;
const TEXT_WIDTH_EMS = 32;
const ROUNDED = { proportionally: { type: 2 }, byRadius: { type: 3 } };

const STYLES = {
  rectangle: { backgroundColor: paintOf("blue").fill, roundness: ROUNDED.byRadius },
  ellipse: { backgroundColor: paintOf("green").fill, roundness: ROUNDED.proportionally },
  diamond: { backgroundColor: paintOf("yellow").fill, roundness: ROUNDED.proportionally },
};

const isLabelled = (type: string): type is keyof typeof STYLES => type in STYLES;

export const strokeStyleOf = (dashed?: boolean) => (dashed === undefined ? undefined : dashed ? "dashed" : "solid");

function inkOn(fill: string) {
  const channels = fill.slice(1).match(fill.length === 4 ? /./g : /../g) ?? [];
  const [red = 0, green = 0, blue = 0] = channels.map((digits) => Number.parseInt(digits.padEnd(2, digits), 16));
  return fill.startsWith("#") && 0.3 * red + 0.59 * green + 0.11 * blue < 120 ? "#ffffff" : INK;
}

/** A shape or a text with its size. The layout may move its box before it is drawn. */
export function planShape(sketch: Sketch, figure: Figure & { id: string }, type: Placed["type"]) {
  const { id, color, dashed } = figure;
  const old = sketch.find(id);
  const oldWords = type === "text" ? old : sketch.labelOf(id);
  const words = figure.label ?? oldWords?.text ?? "";
  const fontSize = figure.font_size ?? oldWords?.fontSize ?? FONT_SIZE;
  const asked = { width: figure.width ?? old?.box.width, height: figure.height ?? old?.box.height };
  const [x, y] = [figure.x ?? old?.box.x, figure.y ?? old?.box.y];

  // What is only moved or recoloured keeps the size and the line breaks that a browser measured.
  const keepsForm = old && [figure.type, figure.label, figure.font_size, figure.width, figure.height].every(isBlank);
  const text =
    type === "text" && !keepsForm ? letter(words, fontSize, figure.width || TEXT_WIDTH_EMS * fontSize) : undefined;
  const fitted = isLabelled(type) && !keepsForm ? fit(type, words, fontSize, asked) : undefined;
  const { width = 0, height = 0 } = text ?? fitted ?? asked;
  const box = { x: x ?? 0, y: y ?? 0, width, height };
  const paint = color === undefined ? undefined : paintOf(color);

  function draw() {
    if (type === "text") {
      const autoResize = text && text.text === text.originalText;
      sketch.put(id, TEXT_STYLE, { type, ...text, ...box, autoResize, strokeColor: paint?.ink });
    } else if (isLabelled(type)) {
      const fields = { type, ...box, backgroundColor: paint?.fill, strokeStyle: strokeStyleOf(dashed) };
      sketch.put(id, { ...STYLES[type], fillStyle: "solid", strokeWidth: 2, roughness: 1 }, fields);
      sketch.putLabel(id, fitted?.label, centreOf(box), paint && inkOn(paint.fill));
    } else sketch.put(id, {}, { ...box, ...(type === "frame" && { name: figure.label }) });
  }
  return { id, type, words, box, hasPlace: x !== undefined || y !== undefined, draw };
}
