import { expect, test } from "vitest";
import { startBus } from "#test";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const contents = async (client, input) =>
  (await client.call("list_memories", input)).memories.map(({ content }) => content);

test("remembering under a used key replaces the fact and keeps its pin and category", async () => {
  const { codex } = await start();
  const first = await codex.call("remember", { content: "likes tabs", key: "Indent", category: "Style", pinned: true });
  const second = await codex.call("remember", { content: "likes spaces", key: " indent " });
  expect(first.created).toBe(true);
  expect(second).toMatchObject({ id: first.id, created: false, key: "indent", category: "style", pinned: true });
  expect(await contents(codex)).toEqual(["likes spaces"]);
});

test("two calls at once under one key leave one memory, and each member has keys of their own", async () => {
  const { codex, claude } = await start();
  await Promise.all([codex, codex, claude].map((client) => client.call("remember", { content: "a fact", key: "k" })));
  expect([await contents(codex), await contents(claude)]).toEqual([["a fact"], ["a fact"]]);
});

test("pinned memories come first, then the latest, and a list narrows by category or text", async () => {
  const { codex } = await start();
  await codex.call("remember", { content: "pinned", pinned: true });
  await codex.call("remember", { content: "older", category: "project" });
  await codex.call("remember", { content: "newer" });
  expect(await contents(codex)).toEqual(["pinned", "newer", "older"]);
  expect(await contents(codex, { category: "Project" })).toEqual(["older"]);
  expect(await contents(codex, { q: "NEW" })).toEqual(["newer"]);
  expect((await codex.call("list_memories", { category: "project" })).categories).toEqual(["general", "project"]);
});

test("a memory is changed and forgotten by its key", async () => {
  const { codex } = await start();
  const { id } = await codex.call("remember", { content: "a fact", key: "old", category: "project" });
  expect(await codex.call("update_memory", { key: "OLD", pinned: true })).toMatchObject({ id, pinned: true });
  expect(await codex.call("update_memory", { id: "old", key: "new", clear: ["category"] })).toMatchObject({
    key: "new",
    category: "general",
    content: "a fact",
  });
  expect(await codex.outcome("update_memory", { pinned: false })).toBe("invalid");

  await codex.call("forget", { key: "new" });
  expect(await contents(codex)).toEqual([]);
  await codex.call("forget", { key: "new", permanent: true });
  expect(await contents(codex, { archived: true })).toEqual([]);
});

test("a key that is taken refuses a rename and a restore, and loses neither memory", async () => {
  const { codex } = await start();
  const forgotten = await codex.call("remember", { content: "forgotten", key: "k" });
  await codex.call("forget", { id: forgotten.id });
  await codex.call("remember", { content: "holder", key: "k" });
  const { id } = await codex.call("remember", { content: "other" });

  expect(await codex.outcome("update_memory", { id, key: "k" })).toBe("conflict");
  expect(await codex.outcome("restore_items", { ids: [forgotten.id] })).toBe("conflict");
  expect([await contents(codex), await contents(codex, { archived: true })]).toEqual([
    ["other", "holder"],
    ["forgotten"],
  ]);
});

test("a memory can be neither shared nor filed, and an administrator reads only their own", async () => {
  const { codex, owner } = await start();
  const { id } = await codex.call("remember", { content: "the agent's" });
  await owner.call("remember", { content: "the owner's" });
  expect(await codex.outcome("share_items", { ids: [id], visibility: "workspace" })).toBe("invalid");
  expect(await codex.outcome("add_to_collection", { id, collection: "Ops" })).toBe("invalid");
  expect(await contents(owner)).toEqual(["the owner's"]);
  expect((await owner.call("list_items")).items).toMatchObject([{ title: "the owner's" }]);
});
