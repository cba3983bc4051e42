import { isDeepStrictEqual } from "node:util";
import { invalid } from "#kernel";
import { type Figure, paintOf } from "./figures.ts";
import type { Link, Node } from "./flowchart.ts";
import { around, type Point } from "./geometry.ts";
import { letter } from "./lettering.ts";
import { ARROW_GAP, isAngled, middleOf, midpointOf, type router } from "./routing.ts";
import { strokeStyleOf } from "./shapes.ts";
import { type Sketch, targetNamed } from "./sketch.ts";

const FONT_SIZE = 16;
const LABEL_WIDTH_EMS = 10;
const STYLE = { strokeWidth: 2, roughness: 0 };
const CURVED = { type: 2 };

const bindingTo = (shape?: Node) => (shape ? { elementId: shape.id, focus: 0, gap: ARROW_GAP } : null);

/** The path that a figure gives by numbers, if it does. */
function pathOf({ x, y, width, height, points }: Figure): Point[] | undefined {
  if (x === undefined || y === undefined || !(points || width || height)) return undefined;
  return (points ?? [[], [width, height]]).map(([dx = 0, dy = 0]) => ({ x: x + dx, y: y + dy }));
}

/** An arrow or a line with its ends. It is drawn once the shapes have their places. */
export function planConnector(
  sketch: Sketch,
  figure: Figure & { id: string },
  type: string,
  targets: (Node & { words: string })[],
) {
  const { id, color, dashed } = figure;
  const [old, oldLabel, given] = [sketch.find(id), sketch.labelOf(id), pathOf(figure)];
  const [from, to] = (["from", "to"] as const).map((end) => {
    const name = figure[end];
    if (name !== undefined) return targetNamed(targets, name);
    return given ? undefined : targets.find((target) => target.id === old?.[end]);
  });
  const [start, end] = [from ?? given?.[0] ?? old?.ends?.[0], to ?? given?.at(-1) ?? old?.ends?.[1]];
  if (!start || !end) throw invalid("An arrow or a line needs from and to, or else x, y and points.");

  const fontSize = figure.font_size ?? oldLabel?.fontSize ?? FONT_SIZE;
  const words = figure.label ?? oldLabel?.text;
  const label = words ? letter(words, fontSize, LABEL_WIDTH_EMS * fontSize) : undefined;
  const link: Link = { from: from?.id, to: to?.id, label };

  // One that is only restyled keeps the bends that someone gave it.
  const hasMoved = (shape?: Node) => shape && !isDeepStrictEqual(shape.box, sketch.find(shape.id)?.box);
  const keepsWay = old && !(given || figure.from || figure.to || hasMoved(from) || hasMoved(to));

  const draw = (route: ReturnType<typeof router>) => {
    const path = keepsWay ? undefined : given && !from && !to ? given : route(start, end, link.via);
    const strokeColor = color && paintOf(color).ink;
    // In Excalidraw only an arrow can hold on to shapes or have a label, so a line is an arrow without a head.
    const head = figure.type || !old ? { type: "arrow", endArrowhead: type === "arrow" ? "arrow" : null } : {};
    const way = path && { ...fieldsOf(path), startBinding: bindingTo(from), endBinding: bindingTo(to) };
    sketch.put(id, STYLE, { ...head, ...way, strokeColor, strokeStyle: strokeStyleOf(dashed) });
    sketch.putLabel(id, label, midpointOf(path ?? [start, end].map(middleOf)), strokeColor);
  };
  return { link, draw };
}

function fieldsOf(path: Point[]) {
  const { x, y } = path[0] as Point;
  const points = path.map((point) => [point.x - x, point.y - y]);
  return { ...around(path), x, y, points, roundness: isAngled(path) ? null : CURVED, elbowed: false };
}
