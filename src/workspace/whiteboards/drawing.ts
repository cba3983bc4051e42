import { isDeepStrictEqual } from "node:util";
import { invalid, notFound, preview } from "#kernel";
import { newElementId } from "#workspace/canvas";
import { planConnector } from "./connectors.ts";
import { isConnector, type Placed } from "./element.ts";
import type { Direction, Figure } from "./figures.ts";
import type { Dagre } from "./flowchart.ts";
import { centreOf } from "./geometry.ts";
import { layOut } from "./layout.ts";
import { router } from "./routing.ts";
import { planShape } from "./shapes.ts";
import { Sketch } from "./sketch.ts";

interface Drawing {
  elements: Figure[];
  direction: Direction;
  remove?: string[];
  mode?: "append" | "replace";
}

const familyOf = (type: string) =>
  isConnector({ type }) ? "connector" : ["rectangle", "ellipse", "diamond"].includes(type) ? "shape" : type;

/** The edits that put a drawing on a board, and the id of each of its figures. */
export function draw(dagre: Dagre, board: Placed[], { elements, direction, remove = [], mode }: Drawing) {
  const sketch = new Sketch(board);
  const unknown = remove.find((id) => !sketch.find(id));
  if (unknown) throw notFound(`This whiteboard has no element ${preview(unknown, 60)}. Take ids from get_whiteboard.`);
  for (const id of remove) sketch.remove(id);
  if (mode === "replace") sketch.clear();

  const figures = elements.map((given, index) => identify(sketch, given, elements.slice(0, index)));
  const ids = figures.map(({ figure }) => figure.id);
  const shapes = figures
    .filter((each) => !isConnector(each))
    .map(({ figure, type }) => planShape(sketch, figure, type));
  const targets = [...shapes, ...sketch.targets.filter(({ id }) => !ids.includes(id))];

  // The arrows of a shape that moves or grows go with it.
  const moved = shapes.filter(({ id, box }) => !isDeepStrictEqual(box, sketch.find(id)?.box)).map(({ id }) => id);
  const others = sketch.all.filter(({ id }) => !ids.includes(id));
  const pulled = others.filter(({ from, to }) => moved.some((id) => id === from || id === to));
  const connectors = [...figures.filter(isConnector), ...pulled.map(({ id, type }) => ({ figure: { id }, type }))].map(
    ({ figure, type }) => planConnector(sketch, figure, type, targets),
  );

  layOut(dagre, {
    nodes: shapes.filter(({ hasPlace }) => !hasPlace),
    fixed: [...shapes.filter(({ hasPlace }) => hasPlace), ...others],
    links: connectors.map(({ link }) => link),
    direction,
  });
  const midpoints = others
    .filter((each) => isConnector(each) && !pulled.includes(each))
    .map(({ box }) => centreOf(box));
  const route = router(targets, midpoints, direction);
  for (const shape of shapes) shape.draw();
  for (const connector of connectors) connector.draw(route);
  return { edits: sketch.edits, ids };
}

function identify(sketch: Sketch, given: Figure, earlier: Figure[]) {
  const { id = newElementId(), from, to, points, label, width = 1, height = 1 } = given;
  const name = preview(id, 60);
  if (earlier.some((other) => other.id === id)) throw invalid(`Two elements have the id ${name}. Give each its own.`);

  const old = sketch.find(id);
  const type = given.type ?? old?.type ?? (from || to || points ? "arrow" : "rectangle");
  if (old && (familyOf(old.type) !== familyOf(type) || type === "freedraw"))
    throw invalid(`${name} is on the board as a ${old.type}, and cannot be changed that way. Use another id.`);
  if (type === "text" && !old && !label?.trim()) throw invalid("A text needs a label.");
  if (!isConnector({ type }) && Math.min(width, height) < 0) throw invalid("A shape's size cannot be negative.");
  return { figure: { ...given, id }, type };
}
