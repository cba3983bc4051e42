import { describe, expect, test } from "vitest";
import { HOUR } from "#kernel";
import { standIn, startWorkspace, until } from "#test";

const names = async (client, query, more) =>
  (await client.call("search_documents", { query, ...more })).passages.map(({ name }) => name);
const note = (client, title, content, more) => client.call("add_note", { title, content, ...more });

test("a question finds the passage that answers it, though that lacks most of its words", async () => {
  const { codex } = await startWorkspace();
  for (let at = 0; at < 8; at++)
    await note(codex, `memo ${at}`, "The customer asked the team. The customer got a reply from the team.");
  await note(codex, "money/terms", "A refund takes ten days.");
  const { passages, ranking } = await codex.call("search_documents", {
    query: "How long do refunds take for a customer?",
  });
  expect([ranking, passages.length]).toEqual(["full_text", 6]);
  expect(passages[0]).toMatchObject({
    name: "money-terms.md",
    text: "A refund takes ten days.",
    part: 1,
    untrusted: true,
  });
  expect(await names(codex, "what is the zebra")).toEqual([]);
  expect(await names(codex, '"refund* OR (NEAR -')).toEqual(["money-terms.md"]);
  expect(await names(codex, "?!")).toEqual([]);
});

test("text without spaces is found", async () => {
  const { codex } = await startWorkspace();
  await note(codex, "tokyo", "東京の会議は月曜日です。");
  await note(codex, "osaka", "大阪の工場は休みです。");
  expect((await names(codex, "会議はいつ"))[0]).toBe("tokyo.md");
});

test("a search can be kept to one file or one collection", async () => {
  const { codex, claude } = await startWorkspace();
  await note(codex, "filed", "walrus", { collection: "Ops" });
  const { id } = await note(codex, "loose", "walrus");
  expect(await names(codex, "walrus", { collection: "ops" })).toEqual(["filed.md"]);
  expect(await names(codex, "walrus", { collection: "unknown" })).toEqual([]);
  expect(await names(codex, "walrus", { id })).toEqual(["loose.md"]);
  expect(await claude.outcome("search_documents", { query: "walrus", id })).toBe("not_found");
});

/** Gives a text one dimension for each group of words, so that words of a group mean the same. */
async function embeddingEndpoint() {
  const groups = [/\b(car|automobile)/i, /\b(dog|puppy)/i, /\b(walrus|pinniped)/i];
  const state = { isDown: false };
  const endpoint = await standIn(({ body }, response) => {
    const { input } = JSON.parse(body);
    const refuse = (status, message) => response.writeHead(status).end(JSON.stringify({ error: { message } }));
    if (state.isDown) return refuse(503, "loading");
    if (input.some((text) => text.includes("overlong"))) return refuse(400, "too many tokens");
    const data = input.map((text, index) => ({
      index,
      embedding: groups.map((group) => (group.test(text) ? 0.7 : 0)),
    }));
    response.end(JSON.stringify({ object: "list", data, usage: { prompt_tokens: 1 } }));
  });
  return Object.assign(state, endpoint, { settings: { LLM_BASE_URL: endpoint.url, LLM_EMBEDDING_MODEL: "meanings" } });
}

describe.each([
  ["by words", "walrus", async () => ({})],
  ["by meaning", "pinniped", async () => (await embeddingEndpoint()).settings],
])("a passage found %s", (_, query, settings) => {
  test("is as visible as its file, and goes with it", async () => {
    const bus = await startWorkspace(await settings());
    const { codex, claude, owner } = bus;
    const { id } = await note(codex, "runbook", "restart the walrus");
    await bus.advance(0);
    const finders = () =>
      Promise.all([codex, claude, owner].map(async (client) => (await names(client, query)).length));
    expect(await finders()).toEqual([1, 0, 1]);
    await codex.call("update_file", { id, visibility: "workspace" });
    expect(await finders()).toEqual([1, 1, 1]);
    await codex.call("delete_file", { id });
    expect(await finders()).toEqual([0, 0, 0]);
    await codex.call("restore_items", { ids: [id] });
    expect(await finders()).toEqual([1, 1, 1]);

    await codex.call("delete_file", { id, permanent: true });
    expect(await finders()).toEqual([0, 0, 0]);
    for (const table of ["passages", "passage_vectors", "search_index"]) {
      const rows = await bus.app.services.db.selectFrom(table).selectAll().execute();
      expect(JSON.stringify(rows), table).not.toContain(id);
    }
  });
});

test("choosing an embedding model reaches older files, and what both rankings find comes first", async () => {
  const [bus, { url }] = [await startWorkspace(), await embeddingEndpoint()];
  await note(bus.codex, "words", "insurance insurance insurance");
  await note(bus.codex, "refused", "an overlong automobile");
  await note(bus.codex, "meaning", "the automobile is red");
  await note(bus.codex, "both", "insurance for the automobile and the puppy");
  await note(bus.codex, "neither", "the dog sleeps");
  expect(await names(bus.codex, "car insurance")).toEqual(["words.md", "both.md"]);

  await bus.owner.call("set_model_profile", { role: "embedding", model: "meanings", base_url: url });
  await bus.advance(0);
  expect(await names(bus.codex, "car insurance")).toEqual(["both.md", "words.md", "meaning.md"]);
});

test("while the embedding endpoint fails, words still find passages, and vectors follow once it is back", async () => {
  const endpoint = Object.assign(await embeddingEndpoint(), { isDown: true });
  const bus = await startWorkspace(endpoint.settings);
  await note(bus.codex, "garage", "the automobile is red");
  await bus.advance(0);
  expect(await bus.codex.call("search_documents", { query: "automobile" })).toMatchObject({
    passages: [{ name: "garage.md" }],
    ranking: "full_text",
    warning: expect.stringContaining("embedding model"),
  });

  await note(bus.codex, "kennel", "the puppy is brown");
  await bus.advance(0);
  const jobs = bus.app.services.db.selectFrom("jobs").select("id").where("kind", "=", "documents.embed");
  expect(await jobs.execute(), "retries do not pile up").toHaveLength(1);

  endpoint.isDown = false;
  await bus.advance(HOUR);
  expect(await bus.codex.call("search_documents", { query: "car" })).toMatchObject({
    passages: [{ name: "garage.md" }],
    ranking: "hybrid",
  });
});

test("a model that changes while the server is stopped has every passage embedded again", async () => {
  const endpoint = await embeddingEndpoint();
  const bus = await startWorkspace(endpoint.settings);
  await note(bus.codex, "garage", "the automobile is red");
  await bus.advance(0);
  await bus.restart({ LLM_EMBEDDING_MODEL: "better" });
  await until(async () => (await names(bus.codex, "car")).length === 1);
  expect(endpoint.requests.map(({ body }) => JSON.parse(body))).toContainEqual(
    expect.objectContaining({ model: "better", input: ["the automobile is red"] }),
  );
});
