import fc from "fast-check";
import { expect, test } from "vitest";
import { startBus } from "#test";
import { FLOWCHART } from "../../../test/support/flowchart.ts";
import { around, overlap, widened } from "./geometry.ts";

async function start(elements = FLOWCHART) {
  const bus = await startBus({ toolsets: ["bus", "workspace"] });
  const { codex } = bus;
  const { id } = await codex.call("create_whiteboard", { title: "Flow", elements, visibility: "workspace" });
  return {
    ...bus,
    id,
    update: (input) => codex.attempt("update_whiteboard", { id, ...input }),
    text: async () => (await codex.call("get_whiteboard", { id })).text,
    scene: async () =>
      Object.fromEntries(
        (await codex.call("get_canvas_elements", { id })).elements.map((each) => [each.id, each.state]),
      ),
  };
}

/** No shape covers another, each label is within its shape, and each arrow touches the shapes that it joins. */
function expectTidy(scene) {
  const elements = Object.values(scene);
  const shapes = elements.filter(({ type, containerId }) => type !== "arrow" && !containerId);
  for (const shape of shapes) expect(shapes.filter((other) => overlap(shape, other))).toEqual([shape]);
  for (const { containerId, startBinding, endBinding, points, ...element } of elements) {
    const holder = scene[containerId];
    if (holder && holder.type !== "arrow") expect(around([holder, element]).width).toBeCloseTo(holder.width);
    if (!startBinding) continue;
    for (const [{ elementId }, [dx, dy]] of [
      [startBinding, points[0]],
      [endBinding, points.at(-1)],
    ])
      expect(overlap(around([{ x: element.x + dx, y: element.y + dy }]), widened(scene[elementId], 8))).toBe(true);
  }
  expect(new Set(elements.map(({ index }) => index)).size).toBe(elements.length);
}

test("a flowchart without places is laid out from the top down, and reads back as text", async () => {
  const { codex, id, scene, text } = await start();
  const drawn = await scene();
  expectTidy(drawn);
  const heights = ["start", "checks", "green", "review", "done"].map((name) => drawn[name].y);
  expect(heights).toEqual(heights.toSorted((a, b) => a - b));
  expect(await text()).toMatch(/^- \[green\] diamond "All green\?" at /m);
  expect(await text()).toContain('"Fix what failed" -> "Run lint and tests": "push again"');
  expect((await codex.call("search", { query: "lint" })).hits).toMatchObject([{ id, type: "whiteboard" }]);
});

test("any graph, drawn in two calls, is tidy", async () => {
  const { update, scene } = await start([]);
  const shape = fc.record({
    type: fc.constantFrom("box", "ellipse", "diamond", "text"),
    label: fc.lorem({ maxCount: 12 }),
  });
  const part = fc.record({
    shapes: fc.array(shape, { minLength: 1, maxLength: 8 }),
    links: fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 12 }),
    direction: fc.constantFrom("down", "right"),
  });
  await fc.assert(
    fc.asyncProperty(fc.tuple(part, part), async (parts) => {
      let count = 0;
      for (const { shapes, links, direction } of parts) {
        const mode = count === 0 ? "replace" : "append";
        const elements = [
          ...shapes.map((each) => ({ id: count++, ...each })),
          ...links.map(([from, to]) => ({ from: from % count, to: to % count, label: "so" })),
        ];
        expect(await update({ elements, direction, mode })).toMatchObject({ code: "ok" });
      }
      expectTidy(await scene());
    }),
    { seed: 9, numRuns: 20 },
  );
});

test("Excalidraw's own names and a model's nulls are understood, and given places are kept", async () => {
  const { text, scene } = await start(
    JSON.stringify([
      {
        id: "a",
        type: "Rectangle",
        x: "10",
        y: 20,
        width: 200,
        height: 80,
        label: { text: "A" },
        backgroundColor: "#1E1E1E",
      },
      { id: "b", type: "circle", x: 400, y: 20, text: "B", color: null },
      { id: "ab", type: "arrow", x: 0, y: 0, start: { id: "a" }, end: { id: "b" }, strokeStyle: "dashed" },
      { id: "ba", type: "line", from: "b", to: "A" },
      { id: "free", type: "arrow", x: 0, y: 300, width: 100, height: 0 },
    ]),
  );
  const drawn = await scene();
  expect(drawn).toMatchObject({
    a: { x: 10, y: 20, width: 200, height: 80, backgroundColor: "#1e1e1e" },
    "a:label": { text: "A", strokeColor: "#ffffff" },
    ab: { strokeStyle: "dashed" },
  });
  expect([drawn.ab.points.length, drawn.ba.points.length], "the second goes around the first").toEqual([2, 3]);
  for (const line of ['[ab] "A" -> "B"', '[ba] "B" -- "A"', "[free] 0,300 -> 100,300"])
    expect(await text()).toContain(line);
});

test("a shape that is changed by its id keeps the rest, and takes its label and arrows along", async () => {
  const { claude, id, update, scene, text } = await start();
  await claude.call("edit_canvas_elements", { id, edits: [{ id: "fix", set: { opacity: 50 } }] });
  await update({ elements: [{ id: "fix", x: -900, label: "Mend it" }] });
  expectTidy(await scene());
  expect((await scene()).fix).toMatchObject({ x: -900, opacity: 50, backgroundColor: "#ffc9c9" });
  expect(await text()).toContain('"All green?" -> "Mend it": "no"');

  await update({ remove: ["fix"] });
  expect(await text()).not.toMatch(/Mend it|push again|"no"/);
  await update({ mode: "replace", elements: [{ id: "start", type: "text", label: "Afresh" }] });
  expect(await scene()).toEqual({ start: expect.not.objectContaining({ backgroundColor: expect.anything() }) });
});

test("recolouring keeps the bends and the line breaks that a person made", async () => {
  const { claude, id, update, scene } = await start([...FLOWCHART, { id: "skip", from: "start", to: "done" }]);
  const edits = [
    {
      id: "skip",
      set: {
        points: [
          [0, 0],
          [5, 9],
          [70, 70],
        ],
      },
    },
    { id: "fix:label", set: { text: "Fix\nwhat failed" } },
  ];
  await claude.call("edit_canvas_elements", { id, edits });
  await update({ elements: ["skip", "fix"].map((name) => ({ id: name, color: "green" })) });
  expect(await scene()).toMatchObject({
    skip: { ...edits[0].set, strokeColor: "#2f9e44" },
    fix: { backgroundColor: "#b2f2bb" },
    "fix:label": edits[1].set,
  });
});

test.each([
  [{ elements: [{ from: "start", to: "nowhere" }] }, "No shape has the id or label nowhere"],
  [{ elements: [{ label: "Merged" }, { from: "start", to: "merged" }] }, "More than one shape has the label"],
  [{ elements: [{ from: "start" }] }, "needs from and to"],
  [{ elements: [{ id: "a" }, { id: "a" }] }, "Two elements have the id a"],
  [{ elements: [{ id: "start", type: "text", label: "x" }] }, "Use another id"],
  [{ elements: [{ type: "iframe" }] }, "elements.0.type must be one of"],
  [{ elements: [{ color: "url(x)" }] }, "must be #rrggbb"],
  [{ elements: Array(201).fill({}) }, "at most 200"],
  [{ remove: ["nowhere"] }, "has no element nowhere"],
  [{ mode: "replace" }, "give the elements"],
])("a wrong drawing (%#) says why, and changes nothing", async (input, reason) => {
  const { update, text } = await start();
  const before = await text();
  expect((await update(input)).detail).toContain(reason);
  expect(await text()).toBe(before);
});

test("what a page could not draw is not stored", async () => {
  const { codex, id } = await start([]);
  const box = { type: "rectangle", x: 0, y: 0, width: 9, height: 9 };
  const wrong = [
    { type: "embeddable" },
    { type: "arrow" },
    { width: 1e9 },
    { index: "!" },
    { groupIds: 5 },
    { link: "x".repeat(2e5) },
  ];
  const edits = wrong.map((fields, index) => ({ id: `e${index}`, create: { ...box, ...fields } }));
  expect((await codex.call("edit_canvas_elements", { id, edits })).refused).toHaveLength(wrong.length);
});
