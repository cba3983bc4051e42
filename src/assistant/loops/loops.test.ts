import { expect, test } from "vitest";
import { startRun } from "#assistant/runs";
import { MINUTE, SECOND, SERVER } from "#kernel";
import { calls, isForJudge, promptIn, standIn, startAssistant, until, verdict } from "#test";

const tagline = { name: "Tagline", goal: "Write a tagline", rubric: "Short and true" };

async function start(client, settings) {
  const { id } = await client.call("create_loop", { ...tagline, name: crypto.randomUUID(), ...settings });
  return { id: (await client.call("run_loop", { id })).run_id };
}
const ended = (client, run) => client.call("get_loop_run", { ...run, wait_seconds: 20 });
const play = async (client, settings) => ended(client, await start(client, settings));
const scoresOf = ({ rounds }) => rounds.map(({ score }) => score);

/** A bus with the HTTP tool `grader`, which gives these answers in turn. A number is a status. */
async function startWithGrader(...answers) {
  const service = await standIn((_, response) => {
    const answer = answers.shift();
    if (typeof answer === "number") response.writeHead(answer).end("Out of order");
    else response.end(typeof answer === "string" ? answer : JSON.stringify(answer));
  });
  const bus = await startAssistant();
  await bus.owner.call("create_http_tool", { name: "grader", description: "Scores a text", url: service.url });
  return Object.assign(bus, { service });
}

test("the best candidate is kept, not the last, and each round is told how the earlier ones fared", async () => {
  const { codex, model } = await startAssistant();
  model.script("First", verdict(40, "Too dull"), "Second", verdict(80, "Nearly"), "Third", verdict(60, "Worse"));
  model.script("Fourth", verdict(80));
  await codex.call("create_loop", { name: "Tagline", prompt: tagline.goal, rubric: tagline.rubric, max_iterations: 4 });
  const { run_id } = await codex.call("start_loop", { name: "tagline" });

  const run = await codex.call("check_loop", { run_id, wait_seconds: 20 });

  expect(run).toMatchObject({ status: "done", stop_reason: "max_iterations", best: "Second", best_score: 80 });
  expect(scoresOf(run)).toEqual([40, 80, 60, 80]);
  expect(run.cost_usd).toBeCloseTo(0.008);
  expect(promptIn(model.requests[1])).toMatch(/Write a tagline.*Short and true.*BODY ---\nFirst\n/s);
  expect(promptIn(model.requests[6])).toMatch(/round 4.*scored 80.*Second.*Nearly.*scored 60.*Third.*Worse/s);
  expect(promptIn(model.requests[6])).not.toContain("First");
  expect((await codex.call("list_loops")).loops).toMatchObject([{ name: "Tagline", runs: [{ run_id }] }]);
  expect((await codex.call("list_runs", { top_level: true })).runs).toMatchObject([{ id: run_id, text: "Second" }]);
});

test("a loop ends at its target, when its agent says so, and when its time is up", async () => {
  const bus = await startAssistant();
  const { codex, model } = bus;
  model.script("Fair", verdict(89), "Good", verdict(90));
  expect(await play(codex, { target_score: 90 })).toMatchObject({ stop_reason: "target_reached", iterations: 2 });

  model.script("Fair", verdict(50), calls("loop_done"), "Final", verdict(70));
  expect(await play(codex, {})).toMatchObject({ stop_reason: "converged", best: "Final" });
  expect(model.requests.at(-2).tools[0].function.name).toBe("loop_done");

  model.script({ hold: "Slow" }, verdict(50));
  const run = await start(codex, { max_minutes: 1 });
  const stream = await model.held();
  // Not awaited: it drains the jobs, and one of them is being held.
  const advanced = bus.advance(MINUTE);
  stream.end();
  await advanced;
  expect(await ended(codex, run)).toMatchObject({ status: "done", stop_reason: "time", best: "Slow" });
});

test("no round begins that the budget is not expected to cover", async () => {
  const { codex, model } = await startAssistant();
  model.otherwise = (request) => (isForJudge(request) ? { text: verdict(50), cost: 0.1 } : { text: "Try", cost: 0.3 });
  const run = await play(codex, { budget_usd: 1 });
  expect(run).toMatchObject({ status: "done", stop_reason: "budget", iterations: 2, charged_usd: 0.8, best: "Try" });
});

test("within a round, the agent must answer before the money runs out, and is cut off if it cannot", async () => {
  const { codex, model } = await startAssistant();
  const search = { ...calls("search", { query: "ideas" }), cost: 0.3 };
  model.script(search, search, { text: "Try", cost: 0.3 }, verdict(50));
  expect(await play(codex, {})).toMatchObject({ stop_reason: "budget", best: "Try", charged_usd: 0.901 });
  expect(model.requests.map(({ tool_choice }) => tool_choice === "none")).toEqual([false, false, true, false]);

  model.script({ ...search, cost: 0.6 });
  expect(await play(codex, {})).toMatchObject({ status: "failed", stop_reason: "budget", charged_usd: 0.6 });

  model.script({ text: "Dear", cost: 1 });
  const unjudged = await play(codex, {});
  expect(unjudged).toMatchObject({ stop_reason: "budget", best: null, rounds: [{ candidate: "Dear", score: null }] });
  expect(model.requests).toHaveLength(6);
});

test("a call without a price counts as five cents against the budget, and as nothing in the cost", async () => {
  const { codex, model } = await startAssistant();
  model.otherwise = (request) => ({ text: isForJudge(request) ? verdict(50) : "Try", cost: null });
  const run = await play(codex, { budget_usd: 0.3 });
  expect(run).toMatchObject({ stop_reason: "budget", iterations: 3, charged_usd: 0.3, cost_usd: 0 });
});

test("an agent gets eight turns of tools in a round", async () => {
  const { codex, model } = await startAssistant();
  model.otherwise = (request) =>
    isForJudge(request) ? verdict(50) : request.tool_choice === "none" ? "At last" : calls("list_todos");
  expect(await play(codex, { max_iterations: 1 })).toMatchObject({ best: "At last" });
  expect(model.requests).toHaveLength(10);
});

test("a scoring tool's 1 is one out of a hundred, unless it names another scale", async () => {
  const answers = [{ score: 1, detail: "Poor" }, { score: 0.5, max: 1 }, "<html>", { score: 250 }, { score: 7 }, 503];
  const { codex, model, service } = await startWithGrader(...answers);
  const run = await play(codex, { score_tool: "grader", max_iterations: 6, target_score: 90 });

  expect(scoresOf(run)).toEqual([1, 50, null, null, 7, null]);
  expect(run).toMatchObject({ status: "done", stop_reason: "max_iterations", best_round: 2 });
  expect(run.rounds[2].remarks).toMatch(/no score that could be read/);
  expect(run.rounds[5].remarks).toMatch(/answered 503. Out of order/);
  expect(JSON.parse(service.requests[0].body)).toEqual({ goal: tagline.goal, candidate: "Done.", output: "Done." });
  expect(service.requests, "a call that failed is not made again when the run is taken up").toHaveLength(6);
  expect(model.requests.filter(isForJudge)).toEqual([]);
});

test("a saved function can score, and a loop that is named after a run does not hide it", async () => {
  const { owner, codex, claude, model } = await startAssistant();
  const source = "async function handler({ candidate }) { return { score: candidate.length, max: 8 }; }";
  await owner.call("save_function", { name: "length", description: "Scores by length", source });
  model.script("ab", "abcdefgh");
  const run = await start(codex, { score_tool: "length", target_score: 100 });
  await claude.call("create_loop", { ...tagline, name: run.id });
  expect(scoresOf(await ended(codex, run))).toEqual([25, 100]);
});

test("a scoring tool that is set to ask first waits for a person, and a refusal ends the loop", async () => {
  const bus = await startWithGrader({ score: 60 });
  const { codex, owner, service } = bus;
  await owner.call("set_tool_policy", { name: "grader", policy: "ask" });
  const run = await start(codex, { score_tool: "grader" });
  for (const [index, decision] of ["allow", "refuse"].entries()) {
    const { review_id } = await bus.reaches(run, ["waiting"]);
    expect(service.requests).toHaveLength(index);
    await owner.call("decide_review", { id: review_id, version: 1, decision });
  }
  expect(await ended(codex, run)).toMatchObject({
    stop_reason: "error",
    error: expect.stringMatching(/refused/),
    best_score: 60,
  });
});

test("a verdict that cannot be read changes nothing, and three in a row end the loop", async () => {
  const { codex, model } = await startAssistant();
  model.script("Kept", `Here you are:\n\`\`\`json\n${verdict(30)}\n\`\`\``);
  model.script("Two", "Splendid!", "Three", verdict(0.95), "Four", { status: 404 });
  const run = await play(codex, {});
  expect(scoresOf(run)).toEqual([30, null, null, null]);
  expect(run).toMatchObject({ status: "failed", stop_reason: "error", best: "Kept" });
  expect(run.error).toMatch(/could not be scored. The judge failed/);
  expect(run.rounds[1].remarks).toMatch(/no verdict that could be read/);
});

test("a guardrail that blocks the goal, and a spent monthly budget, each end the loop and say so", async () => {
  const { codex, owner, model } = await startAssistant();
  await owner.call("set_budget", { max_cost_usd: 0.5 });
  model.script("Try", { text: verdict(50), cost: 0.5 });
  expect(await play(codex, { budget_usd: 5 })).toMatchObject({ stop_reason: "budget", best: "Try" });

  await owner.call("set_budget", { max_cost_usd: 50 });
  await owner.call("save_guardrail", { name: "prompt-injection", applies_to_chat: true });
  model.verdict = JSON.stringify({ verdicts: [{ name: "prompt-injection", violated: true }] });
  const blocked = await play(codex, {});
  expect([blocked.stop_reason, blocked.error]).toEqual(["error", expect.stringMatching(/guardrail stopped/)]);
});

test("a loop survives a restart in mid-answer and one in the judge's pause, and repeats no round", async () => {
  const bus = await startAssistant();
  const { codex, model } = bus;
  model.script("First", verdict(40), { hold: "Sec" }, "Second", { status: 429, headers: { "retry-after": "30" } });
  model.script(verdict(95));
  const run = await start(codex, { target_score: 90 });
  await model.held();
  await bus.restart();
  await until(async () => (await codex.call("get_run", run)).trace.some(({ kind }) => kind === "retry"));
  await bus.restart();
  await bus.advance(30 * SECOND);

  expect(await ended(codex, run)).toMatchObject({ best: "Second", rounds: [{ score: 40 }, { score: 95 }] });
  expect(model.requests.map(isForJudge)).toEqual([false, true, false, false, true, true]);
});

test("a second server goes on with the loop of one that stops", async () => {
  const bus = await startAssistant();
  bus.model.script("First", { hold: "{" }, verdict(40), "Second", verdict(95));
  const run = await start(bus.codex, { target_score: 90 });
  await bus.model.held();
  const second = await bus.secondServer();
  await bus.stop();
  expect(scoresOf(await ended(second.withToken(bus.codex.token), run))).toEqual([40, 95]);
});

test("stopping a loop takes its agent's run along, counts what that spent, and keeps the best so far", async () => {
  const { codex, model } = await startAssistant();
  model.script("First", verdict(40), { ...calls("list_todos"), cost: 0.1 }, { hold: "Sec" });
  const run = await start(codex, {});
  const { response } = await model.held();
  expect((await codex.call("get_run", run)).run).toMatchObject({ status: "running", review_id: null });

  await codex.call("stop_run", run);

  await until(() => response.closed);
  const stopped = await ended(codex, run);
  expect(stopped).toMatchObject({ stop_reason: "stopped", best: "First" });
  expect(stopped.cost_usd).toBeCloseTo(0.102);
  expect((await codex.call("list_runs", { subject: run.id })).runs).toMatchObject([
    { status: "stopped", parent_id: run.id },
    { status: "done" },
  ]);
});

test("stopping the agent's run, deleting the loop and removing the member each end it, once", async () => {
  const { codex, owner, admin, model } = await startAssistant();
  model.otherwise = { hold: "Thinking" };
  const enders = [
    async () => codex.call("stop_run", { id: (await codex.call("list_runs")).runs[0].id }),
    async (run) => codex.call("delete_loop", { id: (await codex.call("get_loop_run", run)).loop_id }),
    () => admin("revoke_agent", { name: "codex" }),
  ];
  for (const end of enders) {
    const run = await start(codex, {});
    await model.held();
    await end(run);
    expect(await ended(owner, run)).toMatchObject({ stop_reason: "stopped" });
  }
  const { events } = await owner.call("list_changes", { since: 0, limit: 100 });
  expect(events.filter(({ type }) => type === "run.ended")).toHaveLength(6);
});

test("everyone reads and runs a loop, its owner changes it, and a run is its starter's", async () => {
  const { codex, claude, owner, model } = await startAssistant();
  const { id } = await codex.call("create_loop", { ...tagline, max_iterations: 1 });
  model.script("Mine", verdict(50));
  const run = { id: (await claude.call("run_loop", { id })).run_id };

  expect(await ended(claude, run)).toMatchObject({ member: "claude", best: "Mine" });
  expect([await codex.outcome("get_loop_run", run), await owner.outcome("get_loop_run", run)]).toEqual([
    "not_found",
    "ok",
  ]);
  expect((await codex.call("get_loop", { id })).runs).toEqual([]);
  expect(await claude.outcome("update_loop", { id, ...tagline })).toBe("forbidden");
  expect(await claude.outcome("delete_loop", { id })).toBe("forbidden");
  expect(await codex.outcome("update_loop", { id, ...tagline, judge_model: "dear" })).toBe("forbidden");

  await owner.call("update_loop", { id, ...tagline, judge_model: "strict", max_iterations: 1 });
  model.script("Again", verdict(50));
  await ended(codex, { id: (await codex.call("run_loop", { id })).run_id });
  expect(model.requests.slice(-2).map((request) => request.model)).toEqual(["scripted", "strict"]);
});

test("a loop that could not run is refused, and so is a sixth at once", async () => {
  const { codex, model } = await startAssistant();
  const create = (settings) => codex.outcome("create_loop", { ...tagline, ...settings });
  expect(await create({ score_tool: "nothing" })).toBe("not_found");
  expect(await create({ score_tool: "create_todo" })).toBe("invalid");
  expect(await create({ agent: "claude" })).toBe("not_found");
  expect(await create({ max_iterations: 51 })).toBe("invalid");
  expect([await create({ active: false }), await create({ name: "TAGLINE" })]).toEqual(["ok", "conflict"]);
  expect(await codex.outcome("run_loop", { id: "Tagline" })).toBe("invalid");

  model.otherwise = { hold: "Thinking" };
  for (let count = 0; count < 5; count++) await start(codex, {});
  await expect(start(codex, {})).rejects.toThrow(/already running/);
});

test("a run that starts a loop gains no tool by it, and a room learns nothing of a private one", async () => {
  const bus = await startAssistant();
  const { codex, model } = bus;
  await codex.call("create_loop", { ...tagline, max_iterations: 1 });
  const callFrom = async (bounds, call) => {
    model.otherwise = (request) =>
      isForJudge(request) ? verdict(50) : promptIn(request) === "Go" && request.messages.length === 2 ? call : "Done.";
    const spec = { trigger: "test", actsFor: "codex", prompt: "Go", ...bounds };
    return bus.reaches(await bus.app.services.write(SERVER, (change) => startRun(change, spec)));
  };

  await callFrom({ tools: ["run_loop", "search"] }, calls("run_loop", { id: "Tagline" }));
  await ended(codex, { id: "Tagline" });
  const round = model.requests.find((request) => promptIn(request).includes("round 1"));
  expect(round.tools.map((tool) => tool.function.name).sort()).toEqual(["loop_done", "run_loop", "search"]);

  await codex.call("create_agent", { name: "narrow", instructions: "Help", tools: ["run_loop", "list_todos"] });
  for (const [tools, expected] of [
    [undefined, ["list_todos", "loop_done", "run_loop"]],
    [
      ["run_loop", "search"],
      ["loop_done", "run_loop"],
    ],
  ]) {
    await callFrom({ agent: "narrow", tools }, calls("run_loop", { id: "Tagline" }));
    await ended(codex, { id: "Tagline" });
    const next = model.requests.findLast((request) => promptIn(request).includes("round 1"));
    expect(next.tools.map((tool) => tool.function.name).sort()).toEqual(expected);
  }

  const inRoom = await callFrom({ isShared: true }, calls("get_loop_run", { id: "Tagline" }));
  expect(inRoom.trace[1].output).toMatch(/^not_found/);
});
