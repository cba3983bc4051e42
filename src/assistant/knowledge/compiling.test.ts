import { describe, expect, test } from "vitest";
import { DAY, MINUTE } from "#kernel";
import { compilerModel, startKnowledge } from "#test";

const WINDOW = "Refunds: The window is 30 days.";
const itemsOf = async ({ codex }) => (await codex.call("list_items", { limit: 100 })).items;

describe("a pass", () => {
  test("makes pages whose claims point to their sources, links them, and says so in a brief and in events", async () => {
    const bus = await startKnowledge();
    const { cursor } = await bus.claude.call("list_changes");
    const first = await bus.source(`${WINDOW}\nSupport: The desk is in Oslo.`);
    const second = await bus.source("Refunds: The fee is zero.");
    const brief = await bus.compile();

    expect(brief).toMatchObject({
      status: "done",
      done: 2,
      total: 2,
      summary: "Read 2 sources: 2 new pages, 1 addition.",
    });
    expect(brief.sources[1]).toMatchObject({
      id: second,
      outcomes: [{ outcome: "appended", page: { title: "Refunds" } }],
    });
    expect(await bus.claude.call("get_knowledge_page", { key: "refunds" })).toMatchObject({
      ...{ status: "compiled", text: "The window is 30 days.\n\nThe fee is zero.", collections: ["Handbook"] },
      claims: [
        { statement: "The window is 30 days.", source: { id: first, title: "Note 1" }, confidence: 0.9 },
        { statement: "The fee is zero.", source: { id: second } },
      ],
      links: [{ title: "Support", relation: "depends_on", direction: "to" }],
    });
    const { events } = await bus.claude.call("list_changes", { since: cursor, limit: 100 });
    expect(events.filter(({ type }) => /^knowledge\.(page|compiled)/.test(type))).toMatchObject([
      { type: "knowledge.page_created" },
      { type: "knowledge.page_created" },
      { type: "knowledge.page_updated" },
      { type: "knowledge.compiled", data: { collection_id: bus.collection, created: 2, appended: 1 } },
    ]);
  });

  test("over the same sources changes nothing and calls no model, also after one was only shared again", async () => {
    const bus = await startKnowledge();
    const [id] = await bus.learn(WINDOW, "Refunds: The window is 14 days.");
    await bus.codex.call("share_items", { ids: [id], visibility: "workspace" });
    const state = async () => [await itemsOf(bus), await bus.conflicts(), bus.model.requests.length];
    const before = await state();

    expect(await bus.compile()).toMatchObject({ total: 1, summary: "There was nothing new to read." });
    expect(await bus.compile()).toMatchObject({ total: 0, status: "done" });
    expect(await state()).toEqual(before);
  });

  test("reads only the source that changed, and restates none of its claims", async () => {
    const bus = await startKnowledge();
    const [id] = await bus.learn(WINDOW, "Travel: The class is economy.");
    await bus.codex.call("update_artifact", { id, content: "Refunds: the WINDOW is 30 days. The fee is zero." });
    bus.model.requests.length = 0;

    expect((await bus.compile()).sources).toMatchObject([{ id }]);
    expect(bus.model.requests).toHaveLength(2);
    expect((await bus.page("refunds")).text).toBe("The window is 30 days.\n\nThe fee is zero.");
    expect((await bus.compile({ reread: true })).summary).toBe("Read 2 sources: nothing new.");
  });

  test("gives a topic no second page when the model calls it new, and drops a kind that is not maintained", async () => {
    const bus = await startKnowledge();
    await bus.learn(WINDOW);
    const finding = (title, kind) => ({ title, kind, text: "More.", claims: [{ statement: "More.", confidence: 1 }] });
    bus.model.script(
      `Here:\n\`\`\`json\n${JSON.stringify({ findings: [finding("REFUNDS!", "concept"), finding("Soup", "recipe")] })}\n\`\`\``,
      JSON.stringify({ placements: [{ finding: 1, action: "new" }] }),
    );
    await bus.learn("Anything");
    expect((await bus.codex.call("list_knowledge_pages")).pages).toMatchObject([
      { key: "refunds", preview: "The window is 30 days. More." },
    ]);
  });

  test("finds the right page among more than the model is shown, and reads a long source in parts", async () => {
    const bus = await startKnowledge();
    const topics = Array.from({ length: 20 }, (_, at) => `Topic ${at}: It is ${at}.`);
    await bus.learn(`${topics.join("\n")}\n${"filler\n".repeat(4000)}Refund rules: The window is 30 days.`);
    bus.model.requests.length = 0;
    await bus.learn("Late refund: The fee is high.");
    const shown = bus.model.requests[1].messages[1].content.match(/^Page .*/gm);
    expect([shown.length, shown[0]]).toEqual([12, "Page refund-rules:"]);
  });

  test("reads only the kinds that its policy lists, and no picture", async () => {
    const bus = await startKnowledge({ policy: { source_kinds: ["term", "file"] } });
    const filed = { collection: bus.collection, visibility: "workspace" };
    await bus.codex.call("create_term", { term: "SLA", definition: "SLA: The promise is a day.", ...filed });
    await bus.codex.call("create_file", { filename: "a.gif", content_base64: btoa("GIF89a"), ...filed });
    await bus.learn(WINDOW);
    expect((await bus.codex.call("list_knowledge_pages")).pages).toMatchObject([{ key: "sla" }]);
    expect(bus.model.requests).toHaveLength(1);
  });

  test("shows its progress, is started only once, and goes on after a restart without asking twice", async () => {
    const bus = await startKnowledge();
    const { codex, model, collection } = bus;
    await bus.source(WINDOW);
    await bus.source("Refunds: The fee is zero.");
    model.script(compilerModel(), compilerModel(), { hold: "{" });
    const { id } = await codex.call("compile_collection", { collection });
    await model.held();

    expect(await codex.call("get_change_brief", { collection })).toMatchObject({
      id,
      status: "running",
      done: 1,
      total: 2,
    });
    expect(await codex.call("compile_collection", { collection })).toMatchObject({ id, started: false });
    await bus.restart();
    expect((await bus.reaches({ id })).text).toBe("Read 2 sources: 1 new page, 1 addition.");
    expect(model.requests).toHaveLength(4);
  });

  test("that the model fails keeps what it has, and leaves the rest to the next", async () => {
    const bus = await startKnowledge();
    await bus.source(WINDOW);
    await bus.source("Travel: The class is economy.");
    bus.model.script(compilerModel(), { status: 401 });
    expect(await bus.compile()).toMatchObject({ status: "failed", summary: "Read 1 of 2 sources: 1 new page." });
    expect((await bus.compile()).summary).toBe("Read 1 source: 1 new page.");
  });
});

describe("a source that the provider refuses", () => {
  const refusing = (bus, status) => {
    bus.model.otherwise = (request) =>
      request.messages[1].content.includes("Huge") ? { status } : compilerModel()(request);
  };

  test.each([400, 413])("with %i does not hold up the others", async (status) => {
    const bus = await startKnowledge();
    refusing(bus, status);
    await bus.source("Huge");
    await bus.source(WINDOW);
    expect(await bus.compile()).toMatchObject({
      status: "done",
      summary: expect.stringContaining("1 new page. The model's provider refused 1 source"),
      sources: [{ state: "refused" }, { state: "read" }],
    });
  });

  test("ends the pass if it is the fifth in a row, and the next pass begins with the others", async () => {
    const bus = await startKnowledge();
    refusing(bus, 404);
    for (let count = 0; count < 5; count++) await bus.source("Huge");
    const id = await bus.source(WINDOW);
    expect(await bus.compile()).toMatchObject({ status: "failed", done: 5, total: 6 });
    expect((await bus.compile()).sources[0]).toMatchObject({ id, state: "read" });
  });
});

describe("a claim that its source no longer makes", () => {
  async function edited(bus, id, content) {
    await bus.advance(MINUTE);
    await bus.codex.call("update_artifact", { id, content });
    return { ...(await bus.compile()), page: await bus.page("refunds") };
  }
  const retractedOn = ({ claims }) => claims.flatMap((claim) => (claim.retracted_at ? claim.statement : []));

  test("is marked, and its page is stale until the source says it again or a person confirms the page", async () => {
    const bus = await startKnowledge({ policy: { autonomy: "auto" } });
    const whole = `${WINDOW} The fee is zero.`;
    const [id] = await bus.learn(whole);
    const { summary, page } = await edited(bus, id, WINDOW);
    expect(summary).toBe("Read 1 source: 1 page no longer borne out.");
    expect([page.status, page.text, retractedOn(page)]).toEqual(["stale", whole.slice(9), ["The fee is zero."]]);

    const restored = (await edited(bus, id, whole)).page;
    expect([restored.status, retractedOn(restored)]).toEqual(["compiled", []]);

    const { version } = (await edited(bus, id, WINDOW)).page;
    await bus.owner.call("confirm_knowledge_page", { id: "refunds", version });
    expect((await edited(bus, id, `${WINDOW}\nThanks`)).page.status).toBe("confirmed");
    expect((await edited(bus, id, "Nothing")).page.status).toBe("stale");
  });

  test("leaves its page fresh if it was only reworded, moved to a later part, or is made by another source", async () => {
    const bus = await startKnowledge();
    const [id] = await bus.learn(`${WINDOW} The fee is zero.`, WINDOW);
    const { page } = await edited(bus, id, `${"filler\n".repeat(4000)}We charge zero.`);
    expect([page.status, retractedOn(page)]).toEqual(["compiled", ["The window is 30 days."]]);
  });

  test("is marked in the contradiction that it raised, which a person still decides", async () => {
    const bus = await startKnowledge();
    const [, id] = await bus.learn(WINDOW, "Refunds: The window is 14 days.");
    await edited(bus, id, "Never mind");
    expect(await bus.conflicts()).toMatchObject([{ new_claims: [{ retracted_at: expect.any(String) }] }]);
  });
});

test("a schedule compiles a collection each night", async () => {
  const bus = await startKnowledge();
  const { collection } = bus;
  await bus.owner.call("create_schedule", {
    ...{ name: "Nightly", cron: "0 3 * * *", action_type: "run_tool" },
    action_config: { tool: "compile_collection", input: { collection: "Handbook" } },
  });
  for (const content of [WINDOW, "Travel: The class is economy."]) {
    await bus.source(content);
    await bus.advance(DAY);
    const run = await bus.reaches(await bus.codex.call("get_change_brief", { collection }));
    expect(run.text).toBe("Read 1 source: 1 new page.");
  }
});

describe("an answer that cannot be parsed", () => {
  const good = compilerModel();
  test.each([
    ["prose", ["I would rather not."]],
    ["a finding without claims", ['{"findings":[{"title":"A","kind":"concept","text":"a","claims":[]}]}']],
    ["a missing placement", [good, '{"placements":[{"finding":1,"action":"new"}]}']],
    [
      "an unknown page",
      [good, '{"placements":[{"finding":1,"action":"new"},{"finding":2,"action":"append","page":"x"}]}'],
    ],
    ["a rewrite that breaks off", [good, good, '{"text":"The window is']],
  ])("changes nothing, and the run says so: %s", async (_, turns) => {
    const bus = await startKnowledge();
    await bus.learn(WINDOW);
    await bus.source("Travel: The class is economy.\nRefunds: The window is 14 days.");
    const before = await itemsOf(bus);
    bus.model.script(...turns);

    const { run, sources } = await bus.compile();
    expect(run).toMatchObject({ status: "failed", error: expect.stringContaining("could not be parsed for 1 source") });
    expect([sources[0].state, await itemsOf(bus), await bus.conflicts()]).toEqual(["unparsed", before, []]);
    expect((await bus.compile()).summary).toBe("Read 1 source: 1 new page, 1 contradiction.");
  });
});

test("a page goes stale at its collection's horizon, and is fresh once a source bears it out or a person confirms it", async () => {
  const bus = await startKnowledge({ policy: { stale_after_days: 2 } });
  const status = async () => (await bus.page("refunds")).status;
  await bus.learn(WINDOW);
  await bus.advance(2 * DAY - MINUTE);
  expect(await status()).toBe("compiled");
  await bus.advance(MINUTE);
  expect(await status()).toBe("stale");

  await bus.learn(WINDOW);
  expect(await bus.page("refunds")).toMatchObject({
    status: "compiled",
    text: "The window is 30 days.",
    claim_count: 2,
  });
  await bus.advance(DAY);
  await bus.codex.call("set_compile_policy", { collection: bus.collection, stale_after_days: 1 });
  await bus.advance(0);
  expect(await status()).toBe("stale");
  await bus.owner.call("confirm_knowledge_page", { id: "refunds", version: (await bus.page("refunds")).version });
  expect(await status()).toBe("confirmed");
});

test("a collection's context leads with its pages and flags the disputed one, in pages of any size and in a chat", async () => {
  const bus = await startKnowledge();
  const sources = await bus.learn(WINDOW, "Refunds: The window is 14 days.", "Travel: The class is economy.");
  const { guidance, items } = await bus.claude.call("get_collection", { id: "Handbook" });
  expect(guidance).toContain("raw evidence");
  expect(items).toMatchObject([
    { title: "Refunds", status: "contradicted", text: expect.stringMatching(/^DISPUTED.*30 days/s) },
    { title: "Travel", status: "compiled", text: "The class is economy." },
    ...sources.map((id) => ({ id })),
  ]);

  const paged = [];
  for (let page = { more: true, next_after: 0 }; page.more; paged.push(...page.items)) {
    expect(page.next_after).toBeGreaterThanOrEqual(0);
    page = await bus.claude.call("get_collection", { id: "Handbook", max_chars: 1, after: page.next_after });
  }
  expect(paged.map(({ id }) => id)).toEqual(items.map(({ id }) => id));

  await bus.chat(bus.owner, "How long is the window?", { collections: [bus.collection] });
  expect(bus.model.requests.at(-1).messages[0].content).toMatch(
    /# Knowledge compiler.*raw evidence.*DISPUTED.*Note 1/s,
  );
});
