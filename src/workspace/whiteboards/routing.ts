import type { Direction } from "./figures.ts";
import type { Node } from "./flowchart.ts";
import { around, centreOf, crosses, edgeOf, halfway, overlap, type Point, widened } from "./geometry.ts";

/** Between an arrow's tip and its shape. */
export const ARROW_GAP = 6;
/** How far an arrow may bow out to pass what is in its way, in the order tried. */
const BOWS = [50, -50, 100, -100];
/** And how far it may step aside, to run past a whole row or column. */
const DETOURS = [60, 140, 240, 360, 520].flatMap((distance) => [distance, -distance]);
/** What an arrow keeps free around a shape that it passes, and around another arrow's label. */
const CLEARANCE = 16;
const LOOP = 56;
/** Between neighbours a curve looks better than corners. */
const SHORT = 360;

/** A shape, or a bare point. */
type End = Node | Point;

export const middleOf = (end: End) => ("box" in end ? centreOf(end.box) : end);
const tipAt = (end: End, towards: Point) => ("box" in end ? edgeOf(end, towards, ARROW_GAP) : end);

/** Where its label goes, as Excalidraw has it. */
export function midpointOf(path: readonly Point[]): Point {
  const middle = (path.length - 1) / 2;
  return halfway(path[Math.floor(middle)] as Point, path[Math.ceil(middle)] as Point);
}

const through = (from: End, to: End, via: Point[]) => [
  tipAt(from, via[0] ?? middleOf(to)),
  ...via,
  tipAt(to, via.at(-1) ?? middleOf(from)),
];

function bowed(from: End, to: End, bow: number) {
  const straight = through(from, to, []);
  const [a, b] = [middleOf(from), middleOf(to)];
  const [{ x, y }, share] = [midpointOf(straight), bow / (Math.hypot(b.x - a.x, b.y - a.y) || 1)];
  return through(from, to, [{ x: x + (b.y - a.y) * share, y: y - (b.x - a.x) * share }]);
}

const isOutside = (end: End, point: Point) => !("box" in end && overlap(around([point]), widened(end.box, LOOP / 2)));

/** Those with right angles: around one corner, or out to one side and back. */
function* angled(from: End, to: End, direction: Direction) {
  const [a, b] = [middleOf(from), middleOf(to)];
  for (const corner of [
    { x: a.x, y: b.y },
    { x: b.x, y: a.y },
  ]) {
    // The second point keeps a label off the corner.
    if (isOutside(from, corner) && isOutside(to, corner))
      yield through(from, to, [halfway(tipAt(from, corner), corner), corner]);
  }
  const both = around([from, to].map((end) => ("box" in end ? end.box : end)));
  const [side, breadth] = direction === "down" ? (["x", "width"] as const) : (["y", "height"] as const);
  for (const distance of DETOURS) {
    const lane = { [side]: both[side] + distance + (distance > 0 ? both[breadth] : 0) };
    yield through(from, to, [
      { ...a, ...lane },
      { ...b, ...lane },
    ]);
  }
}

export const isAngled = (path: readonly Point[]) =>
  path.length > 2 && path.slice(1).every(({ x, y }, index) => x === path[index]?.x || y === path[index]?.y);

/** Beside the flow, where no other arrow leaves. */
function looped(shape: Node, direction: Direction) {
  const { box } = shape;
  const via = [-1, 0, 1].map((step) => {
    const [out, aside] = [LOOP * (step ? 0.7 : 1), (step * LOOP) / 2];
    return direction === "down"
      ? { x: box.x + box.width + out, y: centreOf(box).y + aside }
      : { x: centreOf(box).x + 1.5 * aside, y: box.y - out };
  });
  return through(shape, shape, via);
}

/** Finds each arrow the simplest way that is clear of the shapes, and of the middles of the arrows before it. */
export function router(shapes: readonly Node[], midpoints: Point[], direction: Direction) {
  function find(from: End, to: End, via?: Point[]): Point[] {
    if (from === to && "box" in from) return looped(from, direction);
    const ends = [from, to].map((end) => around([middleOf(end)]));
    const obstacles = [...shapes.map(({ box }) => box), ...midpoints.map((point) => around([point]))]
      // Its own shapes are not in its way, nor is a lane that is drawn behind one of them.
      .filter((box) => !ends.some((end) => overlap(end, box)))
      .map((box) => widened(box, CLEARANCE));
    const isClear = (path: Point[]) =>
      path.slice(1).every((point, index) => !obstacles.some((box) => crosses(path[index] as Point, point, box)));
    const [corners, bows] = [[...angled(from, to, direction)], BOWS.map((bow) => bowed(from, to, bow))];
    const isShort = Math.hypot(middleOf(from).x - middleOf(to).x, middleOf(from).y - middleOf(to).y) < SHORT;
    const ways = [through(from, to, []), ...(isShort ? [...bows, ...corners] : [...corners, ...bows])];
    return ways.find(isClear) ?? through(from, to, via ?? []);
  }

  /** `via` is the way that a layout kept free for it. */
  return (from: End, to: End, via?: Point[]) => {
    const path = find(from, to, via);
    midpoints.push(midpointOf(path));
    return path;
  };
}
