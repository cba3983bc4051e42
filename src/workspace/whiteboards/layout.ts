// Places the shapes that came without a place: headings on top, then the flowchart, then the rest in a grid.
import { type Chart, type Dagre, flowchart, GAP, type Node } from "./flowchart.ts";
import { around, type Box, centreOf, overlap, type Point, widened } from "./geometry.ts";

interface Task extends Chart {
  /** What has its place already. */
  fixed: Node[];
}

const GRID_COLUMNS = 4;

function shift(points: readonly Point[], dx: number, dy: number) {
  for (const point of points) Object.assign(point, { x: Math.round(point.x + dx), y: Math.round(point.y + dy) });
}

/** Moves each node's box, and gives the links between them their way. */
export function layOut(dagre: Dagre, task: Task): void {
  const { nodes, links } = task;
  if (nodes.length === 0) return;
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const apart = nodes.filter(({ id }) => !linked.has(id));
  const parts = [
    ...apart.filter(({ type }) => type === "text").map(({ box }) => [box]),
    flowchart(dagre, { ...task, nodes: nodes.filter(({ id }) => linked.has(id)) }),
    grid(apart.filter(({ type }) => type !== "text").map(({ box }) => box)),
  ].filter((part) => part.length > 0);

  let top = 0;
  for (const part of parts) {
    const bounds = around(part);
    shift(part, -centreOf(bounds).x, top - bounds.y);
    top += bounds.height + 1.5 * GAP;
  }
  const block = around(parts.flat());
  const place = placeFor(block, task);
  shift(parts.flat(), place.x - block.x, place.y - block.y);
}

function grid(boxes: Box[]): Box[] {
  const columns = Math.max(GRID_COLUMNS, Math.ceil(Math.sqrt(boxes.length)));
  const cell = around(boxes.map((box) => ({ ...box, x: 0, y: 0 })));
  for (const [index, box] of boxes.entries()) {
    box.x = (index % columns) * (cell.width + GAP / 2) - box.width / 2;
    box.y = Math.floor(index / columns) * (cell.height + GAP / 2) - box.height / 2;
  }
  return boxes;
}

/** Next in the flow from a shape that it is linked to, or else below everything. It covers nothing either way. */
function placeFor(block: Box, { nodes, links, fixed, direction }: Task): Point {
  if (fixed.length === 0) return { x: 0, y: 0 };
  const boxOf = (among: Node[], id?: string) => among.find((node) => node.id === id)?.box;
  const [along, across, length] =
    direction === "down" ? (["y", "x", "height"] as const) : (["x", "y", "width"] as const);

  for (const { from, to } of links) {
    const follower = boxOf(nodes, to);
    const [anchor, joined] = follower ? [boxOf(fixed, from), follower] : [boxOf(fixed, to), boxOf(nodes, from)];
    if (!anchor || !joined) continue;
    const place = { ...block };
    place[along] = follower ? anchor[along] + anchor[length] + 1.5 * GAP : anchor[along] - block[length] - 1.5 * GAP;
    place[across] += centreOf(anchor)[across] - centreOf(joined)[across];
    const breadth = across === "x" ? "width" : "height";
    for (const { box } of fixed.toSorted((a, b) => a.box[across] - b.box[across]))
      if (overlap(place, widened(box, GAP / 2))) place[across] = box[across] + box[breadth] + GAP;
    return place;
  }
  const all = around(fixed.map(({ box }) => box));
  return { x: all.x, y: all.y + all.height + 2 * GAP };
}
