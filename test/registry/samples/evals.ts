import { expect } from "vitest";
import { evalProcedure } from "#assistant/evals";
import { startProcedure } from "#assistant/runs";
import { SERVER, TOOLSETS } from "#kernel";
import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: [...TOOLSETS] };

const aCase = { input: "how long do refunds take", assertions: [{ type: "retrieves", doc: "terms" }] };

const suite = async ({ owner }) => ({
  id: (await owner.call("create_eval_suite", { name: "Search", target: "rag", cases: [aCase] })).id,
});

async function storedCase(scene) {
  const { id, cases } = await scene.owner.call("get_eval_suite", await suite(scene));
  return { id, case_id: cases[0].id };
}

/** For codex, who could not have started it, so that it has a run to read. */
async function evalRun({ app, admin }) {
  const trial = { name: OTHERS_WORDS, target: "rag", collections: [], dry_run: true, model: null };
  const { id } = await app.services.write(SERVER, async (change) => {
    const run = await startProcedure(change, evalProcedure, trial, { actsFor: "codex" });
    const definition = JSON.stringify({ ...aCase, input: OTHERS_WORDS });
    await change.db.insertInto("eval_results").values({ run_id: run.id, place: 1, definition }).execute();
    return run;
  });
  await app.jobs.drain();
  expect((await admin("get_run", { id })).run.ended_at).toBeTruthy();
  return { id };
}

async function loopOf(member, words) {
  await member.call("create_agent", { name: "scribe" });
  return { id: (await member.call("create_loop", { name: words, goal: words, rubric: words, agent: "scribe" })).id };
}
const othersLoop = ({ claude }) => loopOf(claude, OTHERS_WORDS);
const ownLoop = ({ codex }) => loopOf(codex, "Tagline");

/** With the jobs at rest, so that nothing happens beside the call. */
async function restingLoop(scene) {
  await scene.app.jobs.stop();
  return othersLoop(scene);
}

export const samples = {
  list_evals: after(suite),
  create_eval_suite: { name: "Support", rubric: "Answers in one line", cases: [{ input: "Say hello" }] },
  add_eval_cases: async (scene) => ({ ...(await suite(scene)), cases: [aCase] }),
  async run_eval(scene) {
    await scene.app.jobs.stop();
    return suite(scene);
  },
  get_eval_run: evalRun,
  get_eval_suite: suite,
  update_eval_suite: async (scene) => ({ ...(await suite(scene)), name: "Retrieval", target: "rag" }),
  delete_eval_suite: suite,
  update_eval_case: async (scene) => ({ ...(await storedCase(scene)), ...aCase, name: "About refunds" }),
  delete_eval_case: storedCase,

  list_loops: after(othersLoop),
  create_loop: { name: "Tagline", goal: "Write a tagline", rubric: "Short and true", target_score: 90 },
  run_loop: restingLoop,
  get_loop_run: async (scene) => ({ id: (await scene.codex.call("run_loop", await restingLoop(scene))).run_id }),
  get_loop: othersLoop,
  update_loop: async (scene) => ({ ...(await ownLoop(scene)), name: "Tagline", goal: "Write a slogan" }),
  delete_loop: ownLoop,
};
