import { expect, test } from "vitest";
import { DAY } from "#kernel";
import { calls, startAssistant, startBus } from "#test";

const budgetReviews = async ({ owner }) =>
  (await owner.call("needs_you")).reviews.filter(({ kind }) => kind === "budget");

test("usage is reported by day, model, context, member and agent, and a member sees only their own", async () => {
  const { owner, codex, model, ask } = await startAssistant();
  model.script({ text: "One", cost: 0.5 }, { text: "Two", cost: 0.25 }, { text: "Three", cost: null });
  for (const member of [owner, codex, codex]) await ask(member, "Hello");

  const usage = await owner.call("get_usage", { days: 7 });

  expect(usage).toMatchObject({
    total: { calls: 3, unpriced_calls: 1, input_tokens: 300, output_tokens: 30, cost_usd: 0.75 },
    by_model: [{ name: "scripted", calls: 3 }],
    by_context: [{ name: "mail" }],
    by_member: [
      { name: "owner", cost_usd: 0.5 },
      { name: "codex", calls: 2 },
    ],
    by_agent: [{ name: "ai" }],
  });
  expect(usage.by_day).toHaveLength(7);
  expect(usage.by_day.reduce((sum, day) => sum + day.calls, 0)).toBe(3);
  expect((await codex.call("get_usage")).by_member).toMatchObject([{ name: "codex" }]);
});

test("an agent's budget stops its run midway, asks once, and can be raised for the month", async () => {
  const bus = await startAssistant();
  const { owner, codex, model, ask } = bus;
  await codex.call("create_agent", { name: "clerk" });
  await owner.call("set_budget", { agent: "ai", max_cost_usd: 0.5 });
  model.script({ ...calls("list_todos"), cost: 0.6 });

  for (const text of ["One", "Two"]) {
    const run = await ask(codex, text);
    expect(run.reason).toBe("budget");
    expect((await codex.call("get_thread", run)).messages.at(-1).text).toContain("ai has used up its budget");
  }
  expect(model.requests).toHaveLength(1);
  expect(await ask(codex, "Hello", { to: "clerk" })).toMatchObject({ status: "done" });

  const reviews = await budgetReviews(bus);
  expect(reviews).toMatchObject([{ subject: "ai", version: 1, detail: expect.stringContaining("$0.60") }]);
  await owner.call("decide_review", { id: reviews[0].id, version: 1, decision: "raise" });
  expect(await ask(codex, "Three")).toMatchObject({ status: "done" });
  expect((await owner.call("list_budgets")).budgets[1]).toMatchObject({ agent: "ai", raises: 1, is_spent: false });
});

test("the workspace's budget counts the tokens of a model without a price, and starts afresh each month", async () => {
  const bus = await startAssistant();
  const { owner, codex, model, ask } = bus;
  model.otherwise = { text: "Hello", cost: null };
  await owner.call("set_budget", { max_tokens: 100 });
  expect(await owner.outcome("set_budget", { agent: "codex", max_tokens: 1 })).toBe("invalid");
  await ask(codex, "One");
  expect((await ask(codex, "Two")).error).toContain("The workspace has used up");

  const [{ id }] = await budgetReviews(bus);
  await owner.call("decide_review", { id, version: 1, decision: "keep" });
  expect(await ask(codex, "Three")).toMatchObject({ reason: "budget" });
  expect(await budgetReviews(bus)).toEqual([]);

  await bus.advance(32 * DAY);
  expect(await ask(codex, "Four")).toMatchObject({ status: "done" });
});

test("OpenRouter's balance is asked for with the server's key, and a refusal is explained", async () => {
  const answers = [
    {
      status: 200,
      body: JSON.stringify({ data: { label: "sk-or-…", usage: 12.5, limit: 50, limit_remaining: 37.5 } }),
    },
    { status: 401, body: "{}" },
  ];
  const asked = [];
  const network = {
    resolve: async () => ["93.184.215.14"],
    async send(url, _addresses, { headers }) {
      asked.push([url.href, headers.authorization]);
      return { ...answers.shift(), headers: new Headers() };
    },
  };
  const { owner } = await startBus({ settings: { OPENROUTER_API_KEY: "sk-or-1" }, network });

  expect((await owner.call("get_model_balance")).balance).toEqual({
    used_usd: 12.5,
    limit_usd: 50,
    remaining_usd: 37.5,
  });
  expect(asked).toEqual([["https://openrouter.ai/api/v1/key", "Bearer sk-or-1"]]);
  expect(await owner.attempt("get_model_balance")).toMatchObject({
    code: "unavailable",
    detail: expect.stringContaining("401"),
  });
});
