import fc from "fast-check";
import { expect, test } from "vitest";
import { BOX, layOut } from "./layout.ts";

const plans = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12 })
  .map((steps) =>
    steps.map((picks, index) => (index === 0 ? [] : [...new Set(picks.map((pick) => (pick % index) + 1))])),
  );

test("every dependency is a path of arrows to the right, no arrow crosses a box, and no boxes overlap", () => {
  const holds = (dependencies) => {
    const { corners, arrows, size } = layOut(dependencies);
    const leads = (from, to) => from === to || arrows.some((arrow) => arrow.from === from && leads(arrow.to, to));
    const boxesAt = ({ x, y }) =>
      corners.filter((box) => x >= box.x && x <= box.x + BOX.width && y >= box.y && y <= box.y + BOX.height);

    for (const [to, positions] of dependencies.entries()) {
      for (const position of positions) expect(leads(position - 1, to)).toBe(true);
    }
    for (const { from, to, points } of arrows) {
      expect(dependencies[to]).toContain(from + 1);
      expect(corners[to].x).toBeGreaterThan(corners[from].x + BOX.width);
      expect(points.slice(1, -1).flatMap(boxesAt)).toEqual([]);
    }
    for (const corner of corners) {
      expect(boxesAt(corner)).toEqual([corner]);
      expect(corner.x + BOX.width <= size.width && corner.y + BOX.height <= size.height).toBe(true);
    }
  };
  fc.assert(fc.property(plans, holds), { seed: 1 });
});

test("an arrow that a longer path implies is left out", () => {
  expect(layOut([[], [1], [1, 2]]).arrows).toMatchObject([
    { from: 0, to: 1 },
    { from: 1, to: 2 },
  ]);
});
