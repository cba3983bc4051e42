import { until } from "#test";
import { ASKS_FOR_A_DRAFT, ASKS_FOR_A_TERM, DOUBLING } from "../outside.ts";
import { agent, person } from "./reads.ts";

const reaches = ({ admin }, id, wanted = "done") =>
  until(async () => {
    const { run } = await admin("get_run", { id });
    if (run.ended_at && run.status !== wanted) throw new Error(`A run ended as ${run.status}: ${run.error}`);
    return run.status === wanted && run;
  });

async function setUp({ owner, codex }) {
  const model = { model: "scripted", base_url: "https://models.example.com/v1", api_key: "the-key-for-models" };
  for (const role of ["orchestrator", "utility"]) await owner.call("set_model_profile", { role, ...model });
  await codex.call("create_agent", { name: "scribe", instructions: "Take the minutes", tools: ["search"] });
  const skill = await codex.call("create_skill", { name: "Brief", instructions: "Answer in a line" });
  const request = await codex.call("create_feature_request", { title: "Dark mode", description: "For late nights" });
  await owner.call("save_prompt", { name: "tone", text: "Write plain English" });
  await owner.call("save_guardrail", { name: "cards", instructions: "It holds a card number" });
  await owner.call("set_budget", { max_cost_usd: 50 });
  return [
    agent("get_hosted_agent", { name: "scribe" }),
    agent("get_skill", { id: skill.id }),
    agent("get_feature_request", { id: request.id }),
    person("list_prompts", {}, { entry: ["prompts", "name", "tone"] }),
    person("list_guardrails", {}, { entry: ["guardrails", "name", "cards"] }),
    person("list_budgets", {}, { entry: ["budgets", "max_cost_usd", 50], without: ["cost_usd"] }),
  ];
}

async function tools(scene) {
  const { owner } = scene;
  await owner.call("save_secret", { name: "weather", value: "a secret value", hosts: ["api.example.com"] });
  await owner.call("set_tool_policy", { name: "get_secret", policy: "on" });
  await owner.call("create_http_tool", { name: "forecast", description: "Tomorrow", url: "https://api.example.com/" });
  await owner.call("save_mcp_server", { label: "calc", url: "https://calc.example.com/mcp", token: "a secret token" });
  const draft = await owner.call("draft_function", { request: ASKS_FOR_A_DRAFT });
  await reaches(scene, draft.id);
  const input_schema = { properties: { n: { type: "number" } }, required: ["n"] };
  await owner.call("save_function", { name: "double", description: "Doubles", source: DOUBLING, input_schema });
  return [
    person("list_secrets"),
    agent("get_secret", { name: "weather" }),
    person("list_http_tools"),
    person("list_mcp_servers"),
    person("get_function_draft", { id: draft.id }),
    person("get_function", { name: "double" }),
  ];
}

async function chat(scene) {
  const { owner } = scene;
  const { id, run_id } = await owner.call("create_chat", { title: "Launch", text: "Good morning" });
  const { answer_id } = await reaches(scene, run_id);
  await owner.call("rate_answer", { message_id: answer_id, rating: "up" });
  return [
    person("read_chat", { id }),
    person("get_run", { id: run_id }),
    person("list_ratings"),
    // A sum of fractions depends on the order in which an engine adds them.
    person("get_usage", {}, { without: ["cost_usd", "by_day", "by_context", "by_member", "by_agent"] }),
  ];
}

/** The second source contradicts the first, which also takes back a claim. */
async function knowledge(scene) {
  const { codex, owner } = scene;
  const visibility = "workspace";
  const { id: collection } = await codex.call("create_collection", { name: "Handbook", visibility });
  await owner.call("set_compile_policy", { collection, never_auto: ["legal"] });
  const reads = [];
  const source = (title, content) => codex.call("create_artifact", { title, content, collection, visibility });
  async function compile() {
    const { id } = await codex.call("compile_collection", { collection });
    await reaches(scene, id);
    reads.push(agent("get_change_brief", { id }, { without: ["summary"] }));
  }
  const terms = await source("Terms", "Support: Monday is closed.\nRefunds: The fee is zero.");
  await compile();
  await source("Prices", "Refunds: The fee is ten.");
  await codex.call("update_artifact", { id: terms.id, content: "Refunds: The fee is zero." });
  await compile();
  const kinds = ["source_kinds", "page_kinds"];
  const [conflict] = (await owner.call("list_conflicts")).conflicts;
  return [
    ...reads,
    agent("get_knowledge_page", { collection, id: "refunds" }),
    agent("get_knowledge_page", { collection, id: "support" }),
    person("get_conflict", { id: conflict.id }, { without: ["reason"] }),
    person("get_compile_policy", { collection }, { without: kinds.flatMap((each) => [each, `available_${each}`]) }),
  ];
}

async function evalsAndLoops(scene) {
  const { owner } = scene;
  const cases = [{ input: "Say hello" }];
  const suite = await owner.call("create_eval_suite", { name: "Support", rubric: "Answers in one line", cases });
  const trial = await owner.call("run_eval", { id: suite.id });
  await reaches(scene, trial.run_id);
  const loop = await owner.call("create_loop", {
    name: "Tagline",
    goal: "Write one",
    rubric: "Short",
    target_score: 90,
  });
  const rounds = await owner.call("run_loop", { id: loop.id });
  await reaches(scene, rounds.run_id);
  return [
    person("get_eval_suite", { id: suite.id }),
    person("get_eval_run", { id: trial.run_id }),
    person("get_loop", { id: loop.id }),
    person("get_loop_run", { id: rounds.run_id }),
  ];
}

/** One call is allowed and not yet made again, one is held, and a run waits at a third. */
async function approvals(scene) {
  const { owner, claude, designer, moment } = scene;
  await owner.call("set_tool_policy", { name: "create_term", policy: "ask" });
  async function hold(term) {
    await claude.attempt("create_term", { term, definition: "To be agreed" });
    return (await owner.call("needs_you")).reviews.findLast(({ kind }) => kind === "tool_call").id;
  }
  await owner.call("decide_review", { id: await hold("RPO"), version: 1, decision: "allow" });
  const id = await hold("RTO");
  moment.waitingRun = (await designer.call("create_chat", { title: "Terms", text: ASKS_FOR_A_TERM })).run_id;
  await reaches(scene, moment.waitingRun, "waiting");
  return [person("get_held_call", { id }), person("needs_you")];
}

export const ASSISTANT = [setUp, tools, chat, knowledge, evalsAndLoops, approvals];
