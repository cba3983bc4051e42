import { startRun, updateRun } from "#assistant/runs";
import { SERVER, TOOLSETS } from "#kernel";
import { OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: [...TOOLSETS] };

async function agent({ claude }) {
  await claude.call("create_agent", { name: "scribe", description: OTHERS_WORDS, instructions: OTHERS_WORDS });
  return { name: "scribe" };
}
const ownAgent = async ({ codex }) => ({ name: (await codex.call("create_agent", { name: "scribe" })).name });

/** One that waits, so that nothing happens beside the call. */
async function run(scene) {
  await agent(scene);
  return scene.app.services.write(SERVER, async (change) => {
    const { id } = await startRun(change, { trigger: "test", agent: "scribe", actsFor: "codex", prompt: "Write" });
    await updateRun(change.db, id, { status: "waiting", text: OTHERS_WORDS });
    return { id };
  });
}

async function othersSkill({ claude }) {
  const skill = { name: OTHERS_WORDS, description: OTHERS_WORDS, instructions: OTHERS_WORDS, visibility: "workspace" };
  return { id: (await claude.call("create_skill", skill)).id };
}
const ownSkill = async ({ codex }) => ({
  id: (await codex.call("create_skill", { name: "Brief", instructions: "Be brief" })).id,
});

export const samples = {
  create_agent: { name: "scribe", instructions: "Take the minutes", tools: ["search"] },
  get_hosted_agent: agent,
  list_hosted_agents: (scene) => agent(scene).then(() => ({})),
  update_hosted_agent: async (scene) => ({ ...(await ownAgent(scene)), instructions: "Take the minutes" }),
  delete_hosted_agent: ownAgent,

  create_skill: { name: "Brief", instructions: "Answer in a line" },
  get_skill: othersSkill,
  list_skills: (scene) => othersSkill(scene).then(() => ({})),
  update_skill: async (scene) => ({ ...(await othersSkill(scene)), mode: "artifact" }),
  delete_skill: ownSkill,
  restore_skill: async (scene) => ({ id: (await scene.codex.call("delete_skill", await ownSkill(scene))).id }),

  list_prompts: {},
  save_prompt: { name: "tone", text: "Write plain English" },
  delete_prompt: { name: "memory" },

  list_runs: (scene) => run(scene).then(() => ({})),
  get_run: run,
  follow_run: run,
  stop_run: run,

  list_tools: {},
  set_tool_policy: { name: "create_todo", policy: "ask" },
  async get_held_call({ owner, claude }) {
    await owner.call("set_tool_policy", { name: "create_todo", policy: "ask" });
    await claude.attempt("create_todo", { title: OTHERS_WORDS });
    return { id: (await owner.call("needs_you")).reviews[0].id };
  },

  get_usage: {},
  get_model_balance: {},
  list_budgets: {},
  set_budget: { max_cost_usd: 50 },
};
