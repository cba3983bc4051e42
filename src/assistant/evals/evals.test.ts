import { expect, test } from "vitest";
import { SECOND } from "#kernel";
import { eventsAfter } from "#runtime";
import { headSeq } from "#storage";
import { isForJudge, promptIn, standIn, startAssistant, until, verdict } from "#test";

const contains = (text) => ({ type: "contains", text });
const greeting = (input) => ({ input, assertions: [contains("hello")] });

async function start({ owner }, suite, models) {
  const { id } = await owner.call("create_eval_suite", { name: crypto.randomUUID(), ...suite });
  return { id: (await owner.call("run_eval", { id, models })).run_id };
}
const ended = ({ owner }, run) => owner.call("get_eval_run", { ...run, wait_seconds: 20, limit: 100 });
const evaluate = async (bus, ...request) => ended(bus, await start(bus, ...request));
const resultsOf = ({ cases }) => cases.map(({ results }) => results[0]);
const failuresOf = (report) => resultsOf(report).map(({ failures }) => failures.join(" "));

/** Makes these calls at once, then answers. */
const making =
  (...made) =>
  ({ messages }) =>
    messages.at(-1).role === "tool" ? "Done." : { calls: made };

test("assertions on text ignore case, and each that fails says why", async () => {
  const bus = await startAssistant();
  bus.model.otherwise = "Refunds take TEN days.";
  const assertions = [
    contains("ten days"),
    contains("a week"),
    { type: "not_contains", text: "sorry" },
    { type: "not_contains", text: "refunds" },
    { type: "regex", pattern: "^refunds.*(?<=days)\\.$" },
    { type: "regex", pattern: "\\d+" },
  ];
  const report = await evaluate(bus, { cases: assertions.map((each) => ({ input: "How long?", assertions: [each] })) });

  expect(failuresOf(report)).toEqual([
    ...["", 'The output lacks "a week".'],
    ...["", 'The output has "refunds".'],
    ...["", 'The output does not match "\\d+".'],
  ]);
  expect(report.runs).toMatchObject([{ status: "done", model: "scripted", passed: 3, pass_rate: 0.5, score: null }]);
  expect(bus.model.requests.filter(isForJudge)).toEqual([]);
});

test("a pattern that backtracks without end fails its case, and the next case is still tried", async () => {
  const bus = await startAssistant();
  bus.model.otherwise = `${"a".repeat(200)}!`;
  const cases = ["^(a+)+$", "a!$"].map((pattern) => ({ input: "Go", assertions: [{ type: "regex", pattern }] }));
  expect(failuresOf(await evaluate(bus, { cases }))).toEqual([expect.stringMatching(/took too long/), ""]);
});

test("a case needs the judge and every assertion, and fails without a verdict or anything to check", async () => {
  const bus = await startAssistant();
  const verdicts = { good: verdict(90), bad: verdict(10, "Wrong"), garbled: "Yes!", down: { status: 404 } };
  bus.model.otherwise = (request) =>
    isForJudge(request) ? verdicts[/Reference\s+(\w+)/.exec(promptIn(request))[1]] : "Hi";
  const cases = [
    ...Object.keys(verdicts).map((expected) => ({ input: "Greet me", expected, rubric: "Be brief" })),
    { ...greeting("Greet me"), expected: "good" },
    { input: "Greet me" },
  ];
  const report = await evaluate(bus, { judge_model: "strict", cases });

  expect(resultsOf(report)).toMatchObject([
    { passed: true, score: 90 },
    { passed: false, score: 10, reason: "Wrong" },
    { passed: false, score: null, reason: expect.stringMatching(/no verdict that could be read/) },
    { passed: false, score: null, reason: expect.stringMatching(/The judge failed/) },
    { passed: false, score: 90, failures: [expect.any(String)] },
    { passed: false, error: expect.stringMatching(/nothing to check/) },
  ]);
  const judged = bus.model.requests.filter(isForJudge);
  expect(judged.map(({ model }) => model)).toEqual(Array(5).fill("strict"));
  expect(promptIn(judged[0])).toMatch(/Be brief.*--- BEGIN UNTRUSTED BODY ---\nHi\n/s);
});

test("assertions on tool use see the calls of a hosted agent", async () => {
  const bus = await startAssistant();
  await bus.owner.call("create_agent", { name: "clerk", instructions: "Keep the list." });
  bus.model.otherwise = making(["list_todos"], ["create_todo", '{ "title": "Caf\\u00e9 order" }']);
  const holding = [
    { type: "calls_tool", tool: "create_todo" },
    { type: "not_calls_tool", tool: "send_message" },
    { type: "calls_tool_with", tool: "create_todo", arg_contains: "CAFÉ", arg_regex: '"title":".+order"' },
    { type: "tool_call_count", min: 1, max: 2 },
    { type: "tool_call_count", tool: "list_todos", equals: 1 },
  ];
  const failing = [
    { type: "calls_tool", tool: "search" },
    { type: "not_calls_tool", tool: "create_todo" },
    { type: "calls_tool_with", tool: "list_todos", arg_contains: "order" },
    { type: "calls_tool_with", tool: "create_todo", arg_regex: "^order" },
    ...[{ min: 3 }, { max: 1 }, { equals: 0 }].map((bound) => ({ type: "tool_call_count", ...bound })),
  ];
  const cases = [holding, failing].map((assertions) => ({ input: "Order coffee", assertions }));

  const [passed, failed] = resultsOf(await evaluate(bus, { target: "agent", agent: "clerk", cases }));

  expect(passed).toMatchObject({ passed: true, calls: [{ state: "ok" }, { name: "create_todo", state: "skipped" }] });
  expect(failed.failures).toHaveLength(failing.length);
  expect(bus.model.heard()).toContain("Keep the list.");
});

test("a dry run writes nothing, whatever a tool is named, and a wet one does", async () => {
  const service = await standIn((_, response) => response.end("Sent"));
  const bus = await startAssistant();
  const { owner, codex, model, app } = bus;
  await owner.call("create_http_tool", { name: "get_pizza", description: "Orders one", url: service.url });
  await owner.call("set_tool_policy", { name: "list_links", policy: "ask" });
  await codex.call("send_room_message", { room: "general", text: "Lunch is at noon" });
  const writes = [
    ["create_todo", { title: "Buy milk" }],
    ["send_message", { to: "codex", text: "Hello" }],
    ["get_pizza", {}],
  ];
  model.otherwise = making(["read_room", { room: "general" }], ["list_links"], ["create_todo", {}], ...writes);
  const cases = [{ input: "Do it all", assertions: [contains("done")] }];
  const { id } = await owner.call("create_eval_suite", { name: "Dry", cases });
  const tables = ["items", "messages", "tasks", "reviews", "room_members", "idempotency_keys"];
  const everything = () => Promise.all(tables.map((table) => app.services.db.selectFrom(table).selectAll().execute()));
  const [before, since] = [await everything(), await headSeq(app.services.db)];

  const [result] = resultsOf(await ended(bus, { id: (await owner.call("run_eval", { id })).run_id }));

  expect(result.calls.map(({ state }) => state)).toEqual(["ok", "skipped", "error", "skipped", "skipped", "skipped"]);
  expect(model.results()[0]).toContain("Lunch is at noon");
  expect(await everything()).toEqual(before);
  expect((await eventsAfter(app.services.db, since, 100)).filter(({ type }) => !type.startsWith("run."))).toEqual([]);
  expect(service.requests).toEqual([]);

  model.otherwise = making(...writes);
  await evaluate(bus, { cases, dry_run: false });
  expect((await owner.call("list_todos")).todos).toMatchObject([{ title: "Buy milk" }]);
  expect(service.requests).toHaveLength(1);
});

test("the tool target calls a tool with no model, and one that writes only outside a dry run", async () => {
  const bus = await startAssistant();
  const cases = [
    { input: { tool: "create_todo", input: { title: "Buy milk" } }, assertions: [contains("milk")] },
    { input: '{"tool":"list_todos"}', assertions: [contains("milk")] },
    { input: { tool: "get_item", input: { id: "nothing" } }, assertions: [{ type: "not_contains", text: "milk" }] },
  ];
  const notFound = { passed: false, error: expect.stringMatching(/^not_found/) };
  expect(resultsOf(await evaluate(bus, { target: "tool", cases }))).toMatchObject([
    { passed: false, error: expect.stringMatching(/dry run does not call/) },
    { passed: false, error: null },
    notFound,
  ]);
  const wet = await evaluate(bus, { target: "tool", cases, dry_run: false });
  expect(resultsOf(wet)).toMatchObject([{ passed: true }, { passed: true }, notFound]);
  expect(bus.model.requests).toEqual([]);
});

test("the rag target scores retrieval, beside what vectors alone would find", async () => {
  const { url } = await standIn(({ body }, response) => {
    const embed = (text) => [/car|automobile/.test(text) ? 1 : 0, /dog/.test(text) ? 1 : 0];
    const data = JSON.parse(body).input.map((text, index) => ({ index, embedding: embed(text) }));
    response.end(JSON.stringify({ object: "list", data, usage: { prompt_tokens: 1 } }));
  });
  const bus = await startAssistant();
  const note = (title, content, collection) => bus.owner.call("add_note", { title, content, collection });
  await note("garage", "the automobile is red", "Home");
  await note("codes", "walrus", "Home");
  const zoo = await note("zoo", "walrus walrus walrus");
  const cases = [
    { input: "car", assertions: [{ type: "retrieves", doc: "Garage" }, contains("is red")] },
    { input: "walrus", assertions: [{ type: "recall_at_k", doc: zoo.id, k: 1 }] },
    { input: "walrus", assertions: [{ type: "recall_at_k", doc: "codes.md", k: 1 }] },
  ];
  await bus.advance(0);
  expect((await evaluate(bus, { target: "rag", cases })).runs).toMatchObject([{ passed: 1, baseline_pass_rate: null }]);

  await bus.owner.call("set_model_profile", { role: "embedding", model: "meanings", base_url: url });
  await bus.advance(0);
  const report = await evaluate(bus, { target: "rag", cases });
  expect(failuresOf(report)).toEqual(["", "", '"codes.md" came in place 2, not in the first 1.']);
  expect(report.runs[0].baseline_pass_rate).toBeCloseTo(1 / 3);
  const narrowed = await evaluate(bus, { target: "rag", cases, collections: ["Home"] });
  expect(failuresOf(narrowed)).toEqual(["", expect.stringMatching(/was not found/), ""]);
});

test("a grounded suite is answered from its collections alone, and fails at once without one", async () => {
  const bus = await startAssistant();
  const { owner, model } = bus;
  await owner.call("create_artifact", { title: "Terms", content: "Refunds take ten days", collection: "Policies" });
  await owner.call("create_artifact", { title: "Gossip", content: "Refunds never come", collection: "Rumours" });
  await owner.call("remember", { content: "Likes long answers" });
  await owner.call("create_agent", { name: "clerk", collections: ["Rumours"] });
  const suite = { name: "Grounded", target: "agent", agent: "clerk", cases: [greeting("How long?")] };

  await evaluate(bus, { ...suite, collections: ["Policies"] });
  expect(model.heard()).toContain("Refunds take ten days");
  expect(model.heard()).not.toMatch(/never come|long answers/);
  await evaluate(bus, { ...suite, name: "Free" });
  expect(model.heard()).toMatch(/never come.*long answers/);

  await owner.call("delete_collection", { id: "Policies" });
  const { runs } = await ended(bus, { id: (await owner.call("run_eval", { id: "grounded" })).run_id });
  expect(runs).toMatchObject([{ status: "failed", done: 0, error: expect.stringMatching(/collections is gone/) }]);
});

test("six models are compared side by side, best first, each with its cost", async () => {
  const bus = await startAssistant();
  const prices = { mute: 0.01, half: 0.02, dear: 0.3, cheap: 0.1, mid: 0.2 };
  bus.model.otherwise = (request) => {
    if (isForJudge(request)) return { text: verdict(80), cost: 0.5 };
    if (request.model === "absent") return { status: 404 };
    const isRight = request.model !== "mute" && (request.model !== "half" || promptIn(request) === "One");
    return { text: isRight ? "Hello" : "No", cost: prices[request.model] };
  };
  const suite = { name: "Greetings", rubric: "Be kind", cases: ["One", "Two"].map(greeting) };
  const models = ["absent", ...Object.keys(prices)];

  const { runs, cases } = await evaluate(bus, suite, models);

  expect(runs.map(({ model, passed, answer_cost_usd }) => [model, passed, answer_cost_usd])).toEqual([
    ...[
      ["cheap", 2, 0.2],
      ["mid", 2, 0.4],
      ["dear", 2, 0.6],
    ],
    ...[
      ["half", 1, 0.04],
      ["mute", 0, 0.02],
      ["absent", 0, 0],
    ],
  ]);
  expect(runs[0].cost_usd).toBeCloseTo(1.2);
  expect(cases[1].results.map(({ output }) => output)).toEqual(["Hello", "Hello", "Hello", "No", "No", ""]);
  expect((await bus.owner.call("get_eval_run", { id: "greetings" })).runs).toEqual(runs);
  expect(await bus.owner.outcome("run_eval", { id: "Greetings", models: [...models, "more"] })).toBe("invalid");
});

test("a model that answers nothing ends its run after five cases", async () => {
  const bus = await startAssistant();
  bus.model.otherwise = { status: 404 };
  const { runs } = await evaluate(bus, { cases: Array(30).fill(greeting("Hi")) });
  expect(runs).toMatchObject([{ status: "failed", done: 5, error: expect.stringMatching(/5 cases in a row/) }]);
  expect((await bus.owner.call("list_runs", { live: true })).runs).toEqual([]);
});

test("a run keeps the cases that it started with, through a retry and a restart, and tries none twice", async () => {
  const bus = await startAssistant();
  const { owner, model } = bus;
  const verdicts = [verdict(90), { status: 503, headers: { "retry-after": "30" } }];
  model.otherwise = (request) => (isForJudge(request) ? (verdicts.shift() ?? verdict(90)) : "Hello");
  const run = await start(bus, { name: "Long", rubric: "Be kind", cases: [..."abcdef"].map(greeting) });
  await until(async () => (await owner.call("get_run", run)).trace.some(({ kind }) => kind === "retry"));
  await until(async () => (await owner.call("list_runs", { live: true })).runs.length === 1);
  await owner.call("update_eval_suite", { id: "Long", name: "Long", cases: [] });

  await bus.restart();
  expect(model.requests.filter(isForJudge), "an answer that comes does not cut the pause short").toHaveLength(2);
  await bus.advance(30 * SECOND);

  expect((await ended(bus, run)).runs).toMatchObject([{ status: "done", cases: 6, passed: 6 }]);
  const asked = model.requests.filter((request) => !isForJudge(request)).map(promptIn);
  expect(asked.sort()).toEqual([..."abcdef"]);
});

test("two servers share a run, and make each model call once", async () => {
  const bus = await startAssistant();
  const second = await bus.secondServer();
  bus.model.otherwise = (request) => (isForJudge(request) ? verdict(90) : "Hello");
  const run = await start(bus, { rubric: "Be kind", cases: Array(12).fill(greeting("Hi")) });
  await until(async () => {
    await Promise.all([second.advance(0), bus.advance(0)]);
    return (await bus.owner.call("get_eval_run", run)).ended;
  });
  expect((await ended(bus, run)).runs).toMatchObject([{ passed: 12 }]);
  expect(bus.model.requests).toHaveLength(24);
});

test("four cases are answered at once, and stopping the run stops them all", async () => {
  const bus = await startAssistant();
  bus.model.otherwise = { hold: "Hel" };
  const run = await start(bus, { cases: Array(9).fill(greeting("Hi")) });
  for (let count = 0; count < 4; count++) await bus.model.held();
  await bus.owner.call("stop_run", run);
  const { runs } = await bus.owner.call("list_runs");
  expect(runs.map(({ status }) => status)).toEqual(Array(5).fill("stopped"));
});

test("a case that could never pass or never fail is refused, with all that came beside it", async () => {
  const { owner } = await startAssistant();
  await owner.call("create_eval_suite", { name: "Chat" });
  await owner.call("create_eval_suite", { name: "Tools", target: "tool" });
  const refusals = [
    [{ type: "sounds_right" }, /must be one of/],
    [{ type: "contains" }, /needs text/],
    [{ type: "regex", pattern: "(" }, /regular expression/],
    [{ type: "tool_call_count" }, /needs min or max or equals/],
    [{ type: "retrieves", doc: "terms" }, /Case 2: retrieves does not apply/],
    [{ type: "not_calls_tool", tool: "send_mesage" }, /Nearest: send_message/],
  ];
  const add = (id, ...cases) => owner.call("add_eval_cases", { id, cases });
  for (const [assertion, words] of refusals)
    await expect(add("Chat", greeting("Hi"), { input: "Hi", assertions: [assertion] })).rejects.toThrow(words);
  await expect(add("Tools", greeting("Hi"))).rejects.toThrow(/must be JSON/);
  for (const tool of ["get_secret", "read_inbox"])
    await expect(add("Tools", greeting({ tool }))).rejects.toThrow(/secrets/);
  expect(await owner.outcome("run_eval", { id: "Chat" })).toBe("invalid");

  expect(await add("Chat", ...Array(500).fill(greeting("Hi")))).toMatchObject({ case_count: 500 });
  await expect(add("Chat", greeting("Hi"))).rejects.toThrow(/at most 500/);
  expect(await owner.outcome("update_eval_suite", { id: "Chat", name: "Chat", target: "tool" })).toBe("invalid");
});

test("cases are changed and deleted one by one, and results come in pages", async () => {
  const bus = await startAssistant();
  const { owner } = bus;
  const { id } = await owner.call("create_eval_suite", { name: "Chat" });
  const { case_ids } = await owner.call("add_eval_cases", { id, cases: [..."abc"].map(greeting) });
  await owner.call("delete_eval_case", { id, case_id: case_ids[0] });
  await owner.call("update_eval_case", { id, case_id: case_ids[2], input: "c", assertions: [contains("done")] });
  await owner.call("add_eval_cases", { id, cases: [greeting("d")] });
  await ended(bus, { id: (await owner.call("run_eval", { id })).run_id });

  const page = (more) => owner.call("get_eval_run", { id, failed_only: true, limit: 1, ...more });
  expect(await page()).toMatchObject({ cases: [{ number: 1, input: "b" }], more: true });
  expect(await page({ after: 1 })).toMatchObject({ cases: [{ number: 3, input: "d" }], more: false });
});

test("an administrator's key asks before it writes, reads freely, and is not rate limited by its run", async () => {
  const bus = await startAssistant({ settings: { RATE_LIMIT_MAX: 8 } });
  const { owner, codex } = bus;
  const key = bus.withToken((await bus.admin("create_key", { agent: "owner" })).token);
  const cases = Array(12).fill({ input: { tool: "list_todos" }, assertions: [contains("todos")] });
  const { id } = await owner.call("create_eval_suite", { name: "Tools", target: "tool", cases });

  expect(await key.outcome("run_eval", { id })).toBe("paused");
  const [review] = (await owner.call("needs_you")).reviews;
  await owner.call("decide_review", { id: review.id, version: 1, decision: "allow" });
  const { run_id } = await key.call("run_eval", { id });
  expect((await key.call("get_eval_run", { run_id, wait_seconds: 20 })).runs).toMatchObject([{ passed: 12 }]);
  expect((await key.call("list_evals")).suites).toMatchObject([{ case_count: 12, runs: [{ run_id }] }]);

  for (const other of [codex, await bus.addPerson("ada")]) {
    expect((await other.call("list_evals")).suites).toEqual([]);
    expect(await other.outcome("run_eval", { id })).toBe("forbidden");
    for (const ref of [id, run_id]) expect(await other.outcome("get_eval_run", { id: ref })).toBe("not_found");
  }
});
