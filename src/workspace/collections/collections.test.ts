import { describe, expect, test } from "vitest";
import { MINUTE } from "#kernel";
import { startBus } from "#test";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const add = (client, term, fields) => client.call("create_term", { term, definition: "a meaning", ...fields });
const titlesIn = async (client, input) =>
  (await client.call("get_collection", { id: "Ops", ...input })).items.map(({ title }) => title);
const shared = { visibility: "workspace" };
const inOps = { collection: "Ops" };

describe("filing", () => {
  test("a new name makes one private collection, also when two calls bring it at once", async () => {
    const { codex } = await start();
    await Promise.all([add(codex, "a", inOps), add(codex, "b", { collections: ["OPS", "ops"] })]);
    expect((await codex.call("list_collections")).collections).toMatchObject([
      { visibility: "private", item_count: 2 },
    ]);
  });

  test("a name finds a shared collection, but never someone else's private one, even for an administrator", async () => {
    const { codex, claude, owner } = await start();
    const team = await codex.call("create_collection", { name: "Team", ...shared });
    const ops = await codex.call("create_collection", { name: "Ops" });
    for (const client of [claude, owner]) {
      const { id } = await add(client, "SLA");
      expect((await client.call("add_to_collection", { id, collection: "team" })).collection_id).toBe(team.id);
      expect((await client.call("add_to_collection", { id, ...inOps })).collection_id).not.toBe(ops.id);
    }
    expect(await claude.outcome("add_to_collection", { id: "SLA", collection: ops.id })).toBe("not_found");
  });

  test("items are filed and taken out in bulk, all or nothing, by id or title", async () => {
    const { codex } = await start();
    const { id } = await add(codex, "a");
    await add(codex, "b");
    expect(await codex.outcome("add_to_collection", { ...inOps, ids: [id, "missing"] })).toBe("not_found");
    expect(await codex.outcome("add_to_collection", inOps)).toBe("invalid");
    expect((await codex.call("list_collections")).count).toBe(0);

    await codex.call("add_to_collection", { ...inOps, ids: [id, "b", "a"] });
    expect(await titlesIn(codex)).toEqual(["a", "b"]);
    await codex.call("remove_from_collection", { ...inOps, id });
    expect(await titlesIn(codex)).toEqual(["b"]);
    expect((await codex.call("list_collections", { holding: id })).count).toBe(0);
    expect((await codex.call("list_collections", { holding: "b" })).count).toBe(1);
  });

  test("a kind's own name for the tool can be called, and is not listed", async () => {
    const { codex } = await start();
    await codex.call("add_term_to_collection", { ...inOps, term_id: (await add(codex, "SLA")).id });
    expect(await titlesIn(codex)).toEqual(["SLA"]);
    const names = (await codex.rpc("tools/list")).result.tools.map(({ name }) => name);
    expect(names.filter((name) => name.endsWith("_to_collection"))).toEqual(["add_to_collection"]);
  });

  test("collections do not nest, and a private one tells an item's owner nothing", async () => {
    const { codex, claude } = await start();
    const { id } = await add(codex, "SLA", shared);
    const { cursor } = await codex.call("list_changes");
    const { collection_id } = await claude.call("add_to_collection", { id, ...inOps });
    expect(await claude.outcome("add_to_collection", { id: collection_id, collection: "Outer" })).toBe("invalid");
    expect((await codex.call("list_changes", { since: cursor })).events).toEqual([]);
    expect((await codex.call("list_collections", { holding: id })).count).toBe(0);
  });
});

describe("managing", () => {
  test("a collection is renamed, but not to a name that its owner uses", async () => {
    const { codex } = await start();
    await add(codex, "SLA", { collections: ["Ops", "Legal"] });
    expect(await codex.outcome("create_collection", { name: "ops" })).toBe("conflict");
    expect(await codex.outcome("update_collection", { id: "Ops", name: "LEGAL" })).toBe("conflict");
    await codex.call("update_collection", { id: "Ops", name: "OPS" });
    expect((await codex.call("get_term", { id: "SLA" })).collections).toEqual(["Legal", "OPS"]);
  });

  test("deleting a collection keeps its items, and restoring it brings them back into it", async () => {
    const { codex } = await start();
    await add(codex, "SLA", inOps);
    const { id } = await codex.call("delete_collection", { id: "Ops" });
    expect((await codex.call("get_term", { id: "SLA" })).collections).toEqual([]);
    await codex.call("restore_items", { ids: [id] });
    expect(await titlesIn(codex)).toEqual(["SLA"]);
    await codex.call("delete_collection", { id, permanent: true });
    expect((await codex.call("list_terms")).count).toBe(1);
  });

  test("a collection is not restored while another has its name, so filing by that name goes on working", async () => {
    const { codex } = await start();
    await add(codex, "old", inOps);
    const { id } = await codex.call("delete_collection", { id: "Ops" });
    await add(codex, "new", inOps);
    expect(await codex.outcome("restore_items", { ids: [id] })).toBe("conflict");
    expect(await titlesIn(codex)).toEqual(["new"]);

    await codex.call("update_collection", { id: "Ops", name: "Later" });
    await codex.call("restore_items", { ids: [id] });
    expect(await titlesIn(codex)).toEqual(["old"]);
  });

  test("a size follows edits, and several collections count a common item once", async () => {
    const { codex } = await start();
    await add(codex, "both", { definition: "x".repeat(396), collections: ["A", "B"] });
    await add(codex, "only", { definition: "x", collection: "B" });
    await codex.call("update_term", { id: "only", definition: "x".repeat(36) });
    expect((await codex.call("list_collections")).collections).toMatchObject([{ tokens: 100 }, { tokens: 110 }]);
    expect(await codex.call("measure_collections", { collections: ["A", "B"] })).toMatchObject({
      item_count: 2,
      counts: { term: 2 },
      tokens: 110,
    });
  });
});

describe("get_collection", () => {
  test("since gives what was changed, and what is old but newly filed", async () => {
    const bus = await start();
    const { codex } = bus;
    for (const term of ["untouched", "edited"]) await add(codex, term, inOps);
    await add(codex, "filed late");
    const { cursor } = await codex.call("get_collection", inOps);
    const time = new Date(bus.now() + 1).toISOString();
    await bus.advance(MINUTE);
    await codex.call("update_term", { id: "edited", notes: "more" });
    await codex.call("add_to_collection", { id: "filed late", ...inOps });

    for (const since of [cursor, time]) expect(await titlesIn(codex, { since })).toEqual(["edited", "filed late"]);
    expect(await codex.call("get_collection", { ...inOps, since: 1e9 })).toMatchObject({
      reset: true,
      items: { length: 3 },
    });
  });

  test("include takes a kind in the singular or plural, and names the kinds when it knows none such", async () => {
    const { codex } = await start();
    await add(codex, "SLA", inOps);
    for (const include of [["term"], "Terms", "terms, term"])
      expect(await titlesIn(codex, { include })).toEqual(["SLA"]);
    expect((await codex.attempt("get_collection", { ...inOps, include: ["walrus"] })).detail).toMatch(
      /include takes any of: .*term/,
    );
  });

  test("pages hold whole items, and skip none when an earlier one leaves meanwhile", async () => {
    const { codex } = await start();
    const terms = ["a", "b", "c", "d", "e"];
    for (const term of terms) await add(codex, term, { definition: term.repeat(4000), ...inOps });
    expect(await titlesIn(codex, { max_chars: 50_000 })).toEqual(terms);

    const pages = [await codex.call("get_collection", inOps)];
    await codex.call("remove_from_collection", { id: "a", ...inOps });
    while (pages.at(-1).more)
      pages.push(await codex.call("get_collection", { ...inOps, after: pages.at(-1).next_after }));
    expect(pages).toHaveLength(3);
    expect(pages.flatMap(({ items }) => items.map(({ text }) => text))).toEqual(terms.map((term) => term.repeat(4000)));
  });

  test("an item too long for a page of its own is cut and says so", async () => {
    const { codex } = await start();
    await add(codex, "long", { definition: "x".repeat(4000), ...inOps });
    await add(codex, "next", inOps);
    const page = await codex.call("get_collection", { ...inOps, max_chars: 2000 });
    expect(page).toMatchObject({ items: [{ title: "long", truncated: true }], more: true });
    expect(JSON.stringify(page).length).toBeLessThan(2200);
    expect(await titlesIn(codex, { after: page.next_after })).toEqual(["next"]);
  });
});
