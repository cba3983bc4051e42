import { describe, expect, test } from "vitest";
import { compilerModel, startKnowledge } from "#test";

/** All that a member can read about knowledge, as one text. */
async function everythingFor(client, { collection }) {
  const read = async (name, input) => (await client.attempt(name, input)).result;
  const lists = [await read("list_knowledge_pages"), await read("list_knowledge_pages", { archived: true })];
  const { briefs = [] } = (await read("list_change_briefs")) ?? {};
  const answers = [
    lists,
    await read("get_collection", { id: collection, include: ["knowledge_page"] }),
    (await read("search", { query: "walrus" })).hits.filter(({ type }) => type === "knowledge_page"),
    await read("list_conflicts"),
    await read("needs_you"),
    await read("list_changes", { since: 0, limit: 100 }),
    (await read("list_activity", { limit: 100 })).events.filter(({ type }) => type.startsWith("knowledge")),
  ];
  for (const { id } of lists[0].pages)
    answers.push(await read("get_knowledge_page", { id }), await read("get_item", { id }));
  for (const { id } of briefs) answers.push(await read("get_change_brief", { id }), await read("get_run", { id }));
  return JSON.stringify(answers).toLowerCase();
}

const WITHDRAWALS = {
  "made private": [
    (ids) => ["share_items", { ids, visibility: "private" }],
    (ids) => ["share_items", { ids, visibility: "workspace" }],
  ],
  trashed: [(ids) => ["archive_items", { ids }], (ids) => ["restore_items", { ids }]],
  destroyed: [([id]) => ["delete_artifact", { id, permanent: true }]],
};

test.each(Object.entries(WITHDRAWALS))(
  "nothing of a source is left anywhere once it is %s",
  async (_, [withdraw, restore]) => {
    const bus = await startKnowledge({ onClash: "revise", policy: { autonomy: "auto", never_auto: ["held"] } });
    const { codex, model } = bus;
    const pat = await bus.addPerson("pat");
    await bus.learn("Office: The floor is third. The door is red.", "Menu: The soup is leek.");
    const secret = await bus.source(
      [
        "Walrus deal: The price is high.",
        "Office: The floor is walrus.",
        "Travel: The code is walrus.",
        "Held walrus: It is big.",
      ].join("\n"),
      { title: "Walrus memo" },
    );
    await bus.learn("Travel: The class is economy. The seat is narrow.", "Travel: The seat is wide.");
    model.otherwise = compilerModel();
    await codex.call("update_artifact", { id: secret, content: "Menu: The soup is walrus." });
    // Pat starts this one, and so may read its trace.
    await bus.reaches(await pat.call("compile_collection", { collection: bus.collection }));
    const pages = async () =>
      (await codex.call("list_knowledge_pages")).pages.map((page) => [page.key, page.status, page.preview]);
    const before = [await pages(), (await bus.conflicts()).map(({ id }) => id)];
    expect(await everythingFor(pat, bus)).toContain("walrus");

    await codex.call(...withdraw([secret]));
    for (const reader of [pat, bus.claude]) expect(await everythingFor(reader, bus)).not.toContain("walrus");
    expect(JSON.stringify([await bus.owner.call("needs_you"), await bus.conflicts()])).not.toMatch(/walrus|kcf_/i);
    expect(JSON.stringify(await codex.call("list_knowledge_pages", { archived: true }))).not.toMatch(/walrus/i);
    // What the other sources said stands again, also from under a rewrite.
    expect(await pages()).toEqual([
      ["menu", "compiled", "The soup is leek."],
      ["office", "stale", "The floor is third. The door is red."],
      ["travel", "stale", "The class is economy. The seat is narrow. The seat is wide."],
    ]);

    if (!restore) return;
    await codex.call(...restore([secret]));
    expect([await pages(), (await bus.conflicts()).map(({ id }) => id)]).toEqual(before);
    expect((await bus.owner.call("needs_you")).reviews).toHaveLength(2);
  },
);

test("a page takes its name from the sources that are left, and keeps what another source also said", async () => {
  const bus = await startKnowledge();
  const [secret] = await bus.learn("Walrus deal: The price is high.");
  bus.model.script(compilerModel(), '{"placements":[{"finding":1,"action":"known","page":"walrus-deal"}]}');
  await bus.learn("Pricing: The price is high.");
  const { id } = await bus.page("walrus-deal");
  await bus.codex.call("archive_items", { ids: [secret] });
  expect(await bus.page(id)).toMatchObject({ key: "pricing", title: "Pricing", text: "The price is high." });
});

test("a source that is made private while the model reads it leaves nothing", async () => {
  const bus = await startKnowledge();
  const id = await bus.source("Walrus deal: The price is high.");
  bus.model.script(async (request) => {
    await bus.codex.call("share_items", { ids: [id], visibility: "private" });
    return compilerModel()(request);
  });
  expect((await bus.compile()).sources).toMatchObject([{ state: "skipped" }]);
  expect(await everythingFor(bus.claude, bus)).not.toContain("walrus");
});

describe("a shared collection", () => {
  test("compiles no private item, no skill and no page, and takes none as a tool's source", async () => {
    const bus = await startKnowledge();
    const { codex, collection } = bus;
    const id = await bus.source("Walrus deal: The price is high.", { visibility: "private" });
    await codex.call("create_skill", {
      name: "S",
      instructions: "Walrus: It is big.",
      visibility: "workspace",
      collection,
    });
    const update = { collection, title: "Deal", text: "It is on." };
    expect(await codex.outcome("update_knowledge_page", { ...update, sources: [id] })).toBe("invalid");
    await codex.call("update_knowledge_page", update);
    expect([(await bus.compile()).total, bus.model.requests]).toEqual([0, []]);
  });
});

describe("a private collection", () => {
  test("has private pages, which can be shared only after their sources", async () => {
    const bus = await startKnowledge({ visibility: "private" });
    const { codex, claude, collection } = bus;
    const ids = await bus.learn("Walrus deal: The price is high.", "Walrus deal: The price is low.");
    const [{ id, page_id }] = await bus.conflicts();
    expect(await everythingFor(claude, bus)).not.toMatch(/walrus|kpg_|kcf_|knowledge\./);
    for (const [name, input] of [
      ["compile_collection", { collection }],
      ["set_compile_policy", { collection, autonomy: "suggest" }],
      ["resolve_conflict", { id, decision: "keep" }],
      ["get_change_brief", {}],
    ])
      expect(await claude.outcome(name, input), name).toBe("not_found");

    const share = (...ids) => codex.outcome("share_items", { ids, visibility: "workspace" });
    expect([await share(page_id), await share(ids[0], page_id), await share(...ids, page_id)]).toEqual([
      "conflict",
      "conflict",
      "ok",
    ]);
    expect(JSON.stringify(await claude.call("list_conflicts"))).not.toContain("Handbook");
  });
});
