import { expect, test } from "vitest";
import { calls, scriptedModel, startAssistant } from "#test";

/** OpenRouter's address, answered by a scripted model. */
async function startOnOpenRouter() {
  const model = await scriptedModel();
  const network = {
    resolve: async () => ["93.184.215.14"],
    async send(_url, _addresses, { method, body, stream }) {
      const response = await fetch(model.settings.LLM_BASE_URL, { method, body });
      stream.begin(response);
      for await (const chunk of response.body) await stream.write(Buffer.from(chunk));
      return { status: response.status, headers: response.headers, body: Buffer.alloc(0) };
    },
  };
  const bus = await startAssistant({ network, settings: { LLM_BASE_URL: "", OPENROUTER_API_KEY: "sk-or-1" } });
  return Object.assign(bus, { model });
}

test("on OpenRouter a run searches the web, gets the sources fenced, and pays for it", async () => {
  const bus = await startOnOpenRouter();
  const { model, owner } = bus;
  model.script(calls("web_search", { query: "Tides in Oslo" }), { hold: "High at noon." });

  const run = await bus.mail(owner, "When is high tide?");
  const search = await model.held();
  const cite = (url) => ({ type: "url_citation", url_citation: { url, title: "Tide tables", content: "…" } });
  const annotations = ["https://example.com/tides", "https://example.com/tides", "javascript:void(0)"].map(cite);
  search.send({ choices: [{ index: 0, delta: { content: "", annotations } }] });
  search.end({ cost: 0.5 });

  expect((await bus.reaches(run)).cost_usd).toBeCloseTo(0.502);
  expect(model.requests[1].tools).toEqual([{ type: "openrouter:web_search" }]);
  expect(model.requests[1]).not.toHaveProperty("providerTools");
  const [result] = model.results();
  expect(result).toContain("--- BEGIN UNTRUSTED BODY ---\nHigh at noon.");
  expect(result.match(/example\.com\/tides|javascript/g)).toEqual(["example.com/tides"]);
  const rows = await bus.app.services.db
    .selectFrom("model_usage")
    .selectAll()
    .where("context", "=", "web_search")
    .execute();
  expect(rows).toMatchObject([{ agent: "ai", member: "owner", cost_usd: 0.5 }]);
});

test("a provider without web search is not offered the tool", async () => {
  const { codex } = await startAssistant();

  expect((await codex.call("list_tools", { q: "web_search" })).tools).toEqual([]);
  expect(await codex.outcome("web_search", { query: "Tides" })).toBe("not_found");
});
