import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyEdit, CARD_COLORS, editBetween, joinEdits } from "#kernel/canvas";
import { newLocation, postgresSuite, scratchFolder, startBus, until } from "#test";
import { FLOWCHART } from "../../../test/support/flowchart.ts";
import { PNG } from "../../../test/support/images.ts";
import { Replica } from "../../../web/canvas/replica.ts";
import { backUp, restore } from "../../storage/backup/index.ts";

const start = (options) => startBus({ toolsets: ["bus", "workspace"], ...options });
const CARD = { text: "", color: "yellow", x: 0, y: 0 };
const newWall = async ({ codex }) =>
  (await codex.call("create_card_board", { title: "Wall", visibility: "workspace" })).id;
const stored = async (client, id) =>
  Object.fromEntries((await client.call("get_canvas_elements", { id })).elements.map((each) => [each.id, each.state]));

/** The page's own replica, on a line that can lose a request, its answer, or the read after it. */
function pageOf(client, id) {
  let fault: string | undefined;
  const lose = (what) => fault === what && Promise.reject(new Error("lost"));
  const server = {
    async save({ key, edits }) {
      await lose("request");
      await client.call("edit_canvas_elements", { id, edits, idempotency_key: key });
      await lose("answer");
    },
    read: (after_version) => lose("read") || client.call("get_canvas_elements", { id, after_version }),
  };
  const page = {
    replica: new Replica(server),
    change(card, after) {
      const edit = editBetween(card, page.replica.elements.get(card), after);
      if (edit) page.replica.edit([edit]);
    },
    async sync(losing) {
      fault = losing;
      page.replica.seal();
      await page.replica.sync().catch((error) => expect(error.message).toBe("lost"));
    },
    async reload() {
      page.replica = new Replica(server, JSON.parse(JSON.stringify(page.replica.unsaved)));
      await page.sync();
    },
    async finish() {
      do await page.sync();
      while (page.replica.hasUnsaved);
    },
  };
  return page;
}

const step = fc.record({
  page: fc.nat(2),
  act: fc.constantFrom("edit", "edit", "edit", "add", "remove", "sync", "sync", "reload"),
  card: fc.nat(20),
  losing: fc.constantFrom(undefined, undefined, "request", "answer", "read"),
});

test("whatever is lost on the way, pages end up alike, and each field holds what its one writer wrote last", async () => {
  const bus = await start();
  const writes = [(turn) => ({ x: turn }), (turn) => ({ y: turn }), (turn) => ({ color: CARD_COLORS[turn % 7] })];
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 50 }), async (steps) => {
      const id = await newWall(bus);
      const pages = [bus.codex, bus.claude, bus.owner].map((client) => pageOf(client, id));
      const expected = {};
      const removed = new Set<string>();
      for (const [turn, { page: number, act, card, losing }] of steps.entries()) {
        const page = pages[number];
        const [key, seen] = [...page.replica.elements].at(card % page.replica.elements.size) ?? [];
        if (act === "sync") await page.sync(losing);
        else if (act === "reload") await page.reload();
        else if (act === "add" || !key) {
          expected[`c${turn}`] = CARD;
          page.change(`c${turn}`, CARD);
        } else if (act === "remove") {
          removed.add(key);
          page.change(key, undefined);
        } else {
          expected[key] = { ...expected[key], ...writes[number](turn) };
          page.change(key, { ...seen, ...writes[number](turn) });
        }
      }
      for (const page of [...pages, ...pages]) await page.finish();
      for (const key of removed) delete expected[key];

      expect(await stored(bus.codex, id)).toEqual(expected);
      for (const { replica } of pages) expect(Object.fromEntries(replica.elements)).toEqual(expected);
    }),
    { seed: 9, numRuns: 12 },
  );
});

test("edits joined in a page's queue do what they would have done one by one", () => {
  const state = fc.option(fc.record({ text: fc.constantFrom("a", "b"), x: fc.nat(2) }), { nil: undefined, freq: 3 });
  fc.assert(
    fc.property(state, fc.array(state), (first, later) => {
      const edits = later.flatMap((after, index) => editBetween("a", [first, ...later][index], after) ?? []);
      const joined = edits.reduce(joinEdits, undefined);
      expect(joined ? applyEdit(first, joined) : first).toEqual([first, ...later].at(-1));
    }),
    { seed: 9, numRuns: 500 },
  );
});

async function twoPagesWithACard() {
  const bus = await start();
  const id = await newWall(bus);
  const [one, other] = [pageOf(bus.codex, id), pageOf(bus.claude, id)];
  one.change("a", { ...CARD, text: "a secret" });
  for (const page of [one, other]) await page.finish();
  return { ...bus, id, one, other };
}

test("a save that is sent again does not undo what came after it", async () => {
  const { codex, id, one, other } = await twoPagesWithACard();
  one.change("a", { ...CARD, text: "first" });
  await one.sync("answer");
  other.change("a", { ...CARD, text: "second" });
  for (const page of [other, one]) await page.finish();
  expect(await stored(codex, id)).toMatchObject({ a: { text: "second" } });
});

test("a removed element leaves no text behind, stays removed when moved, and comes back when written on", async () => {
  const { codex, owner, id, one, other } = await twoPagesWithACard();
  const writer = pageOf(owner, id);
  await writer.finish();
  one.change("a", undefined);
  other.change("a", { ...CARD, text: "a secret", x: 5 });
  for (const page of [one, other]) await page.finish();
  expect((await codex.call("get_canvas_elements", { id, after_version: 1 })).elements).toEqual([
    { id: "a", state: null },
  ]);

  writer.change("a", { ...CARD, text: "my words" });
  await writer.finish();
  expect(await stored(codex, id)).toEqual({ a: { ...CARD, text: "my words" } });
});

test("an element that cannot be stored is named, and the rest of the save holds", async () => {
  const bus = await start();
  const id = await newWall(bus);
  const edit = (edits) => bus.claude.call("edit_canvas_elements", { id, edits });
  const { refused } = await edit([
    { id: "bad", create: { ...CARD, color: "plaid" } },
    { id: "__proto__", create: CARD },
  ]);
  expect(refused).toEqual([{ id: "bad", detail: expect.stringContaining("bad.color must be one of") }]);
  expect(await bus.codex.call("get_card_board", { id })).toMatchObject({ card_count: 1, untrusted: true });

  const many = Array.from({ length: 1000 }, (_, index) => ({ id: `c${index}`, create: CARD }));
  expect((await edit(many)).refused).toEqual([{ id: "c999", detail: expect.stringContaining("is full") }]);
  expect((await edit([many[999], { id: "c0", remove: true }])).refused).toEqual([]);
});

test("a private canvas can be neither read nor edited by another member", async () => {
  const { codex, claude } = await start();
  const { id } = await codex.call("create_whiteboard", { title: "Mine", elements: FLOWCHART });
  for (const name of ["get_canvas", "get_canvas_elements", "edit_canvas_elements"])
    expect(await claude.outcome(name, { id, edits: [{ id: "start", remove: true }] }), name).toBe("not_found");
});

function restoring(from, to) {
  test("a backup brings boards back whole, and a page that is ahead of it starts over", async () => {
    const bus = await start({ engine: from });
    const { codex } = bus;
    const board = await codex.call("create_whiteboard", { title: "Flow", elements: FLOWCHART });
    const { path } = await codex.call("add_whiteboard_image", { id: board.id, data_base64: PNG.toString("base64") });
    const wall = await codex.call("create_card_board", { title: "Wall", cards: ['a "walrus" 🦭', "a seal"] });
    const read = () =>
      Promise.all([board, wall].flatMap(({ id }) => [stored(codex, id), codex.call("get_item", { id })]));
    const before = await read();
    const { file } = await backUp(bus.env, `${scratchFolder()}/bus.backup`);
    const page = pageOf(codex, wall.id);
    page.change("later", CARD);
    await page.finish();

    const target = await newLocation(to);
    await restore(target, file);
    await bus.restart({ PORT: "0", DATABASE_URL: "", ...target });

    expect(await read()).toEqual(before);
    expect(Buffer.from(await (await fetch(bus.url + path)).arrayBuffer())).toEqual(PNG);
    await until(async () => (await codex.call("search", { query: "walrus" })).hits.length === 1);
    await page.finish();
    expect([...page.replica.elements.keys()].sort()).toEqual(wall.card_ids.toSorted());
    expect(await codex.call("add_cards", { id: wall.id, cards: ["more"] })).toMatchObject({ card_count: 3 });
  });
}

const ENGINE = process.env.TEST_ENGINE;
const OTHER = ENGINE === "sqlite" ? "postgres" : "sqlite";
describe(`from ${ENGINE} to ${ENGINE}`, () => restoring(ENGINE, ENGINE));
postgresSuite(`from ${ENGINE} to ${OTHER}`, () => restoring(ENGINE, OTHER));
