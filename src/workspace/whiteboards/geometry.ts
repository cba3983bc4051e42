export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

export const centredOn = ({ x, y }: Point, { width, height }: Size): Box => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

export const halfway = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** The smallest box that holds them all. */
export function around(parts: readonly (Point & Partial<Size>)[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width = 0, height = 0 } of parts) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const widened = (box: Box, margin: number) =>
  centredOn(centreOf(box), { width: box.width + 2 * margin, height: box.height + 2 * margin });

export const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Whether the line from `a` to `b` enters the box. */
export function crosses(a: Point, b: Point, box: Box): boolean {
  if (!overlap(around([a, b]), box)) return false;
  const sides = [box.x, box.x + box.width].flatMap((x) =>
    [box.y, box.y + box.height].map((y) => Math.sign((b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x))),
  );
  return new Set(sides).size > 1;
}

/** Where a line from a shape's centre towards a point leaves it, and `gap` further on. */
export function edgeOf({ type, box }: { type: string; box: Box }, towards: Point, gap: number): Point {
  const centre = centreOf(box);
  const [dx, dy] = [towards.x - centre.x, towards.y - centre.y];
  const [across, down] = [Math.abs(dx) / (box.width / 2 || 1), Math.abs(dy) / (box.height / 2 || 1)];
  const reach = { ellipse: Math.hypot(across, down), diamond: across + down }[type] ?? Math.max(across, down);
  if (reach === 0) return centre;
  const share = 1 / reach + gap / Math.hypot(dx, dy);
  return { x: centre.x + dx * share, y: centre.y + dy * share };
}
