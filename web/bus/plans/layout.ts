export const BOX = { width: 196, height: 88 };
const GAP = { x: 48, y: 14 };

export interface Point {
  x: number;
  y: number;
}

/**
 * Places each step one column after the last that it depends on. An arrow that skips a column gets a lane of its own
 * there, so it never runs behind a box. Dependencies are positions of earlier steps, from 1.
 */
export function layOut(dependencies: readonly (readonly number[])[]) {
  const heights: number[] = [];
  function take(column: number, height: number): Point {
    const y = heights[column] ?? 0;
    heights[column] = y + height + GAP.y;
    return { x: column * (BOX.width + GAP.x), y };
  }

  const steps: { column: number; corner: Point; ancestors: Set<number> }[] = [];
  const links = dependencies.flatMap((positions, to) => {
    const parents = positions.flatMap((position) => steps[position - 1] ?? []);
    const column = Math.max(-1, ...parents.map((parent) => parent.column)) + 1;
    const implied = new Set(parents.flatMap((parent) => [...parent.ancestors]));
    const step = { column, corner: take(column, BOX.height), ancestors: new Set([...implied, ...positions]) };
    steps.push(step);
    // An arrow that a longer path already implies would only add clutter.
    return parents
      .map((parent) => ({ parent, step, from: steps.indexOf(parent), to }))
      .filter(({ from }) => !implied.has(from + 1));
  });

  const arrows = links.map(({ parent, step, from, to }) => {
    const points = [{ x: parent.corner.x + BOX.width, y: parent.corner.y + BOX.height / 2 }];
    for (let column = parent.column + 1; column < step.column; column++) {
      const lane = take(column, 0);
      points.push(lane, { ...lane, x: lane.x + BOX.width });
    }
    return { from, to, points: [...points, { x: step.corner.x, y: step.corner.y + BOX.height / 2 }] };
  });

  const size = { width: heights.length * (BOX.width + GAP.x) - GAP.x, height: Math.max(...heights) - GAP.y };
  return { corners: steps.map(({ corner }) => corner), arrows, size };
}
