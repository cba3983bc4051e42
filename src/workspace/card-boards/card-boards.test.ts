import { expect, test } from "vitest";
import { startBus } from "#test";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const order = async (client, id) => (await client.call("get_card_board", { id })).cards.map(({ text }) => text);

test("cards rank in the order that they were added, also when several agents add at once, and cover no other", async () => {
  const { codex, claude } = await start();
  const { id } = await codex.call("create_card_board", {
    title: "Ideas",
    cards: [..."abcde"],
    visibility: "workspace",
  });
  await Promise.all([codex, claude].map((agent) => agent.call("add_cards", { id: "ideas", cards: [..."xyz"] })));
  const { cards } = await codex.call("get_card_board", { id });
  expect(cards.map(({ text }) => text).join("")).toBe("abcdexyzxyz");
  expect(cards.map(({ rank }) => rank)).toEqual(cards.map((_, index) => index + 1));
  expect(new Set(cards.map(({ x, y }) => `${x} ${y}`)).size).toBe(11);
});

test("a ragged row is read from the left, and moving a card changes its rank", async () => {
  const { codex } = await start();
  const cards = [
    { text: "right", x: 500, y: 100 },
    { text: "left", x: 20, y: 130 },
    { text: "below", x: 0, y: 300 },
  ];
  const { id, card_ids } = await codex.call("create_card_board", { title: "Ideas", cards });
  expect(await order(codex, id)).toEqual(["left", "right", "below"]);

  await codex.call("update_card_board", {
    id,
    cards: [{ id: card_ids[2], y: 0, color: "Grey" }],
    remove: [card_ids[0]],
  });
  expect((await codex.call("get_item", { id })).text).toBe("1. below (gray)\n2. left (yellow)");
  expect((await codex.call("search", { query: "below" })).hits).toMatchObject([{ id, type: "card_board" }]);
});

test("a wrong card is refused by name, and nothing of the call is stored", async () => {
  const { codex } = await start();
  const { id, version } = await codex.call("create_card_board", { title: "Ideas", cards: ["one"] });
  const refusal = async (name, input) => (await codex.attempt(name, { id, ...input })).detail;
  expect(await refusal("add_cards", { cards: ["two", " "] })).toContain("cards.1.text must not be empty");
  expect(await refusal("add_cards", { cards: [{ text: "two", color: "plaid" }] })).toContain("one of: yellow");
  expect(await refusal("update_card_board", { title: "New", remove: ["nope"] })).toContain("has no card nope");
  expect(await refusal("update_card_board", { title: "New", version: 1 })).toContain("now at version");
  expect(await codex.call("get_card_board", { id })).toMatchObject({ title: "Ideas", version, card_count: 1 });
});

test("a model reads a long wall in pages, and a script reads it whole", async () => {
  const { codex } = await start();
  const cards = Array.from({ length: 10 }, (_, index) => String(index).repeat(2000));
  const { id } = await codex.call("create_card_board", { title: "Long", cards });
  const first = await codex.call("get_card_board", { id });
  const second = await codex.call("get_card_board", { id, offset: first.count });
  expect([first.more, second.more]).toEqual([true, false]);
  expect([...first.cards, ...second.cards].map(({ text }) => text)).toEqual(cards);
  expect(await order(codex.over("rest"), id)).toEqual(cards);
});
