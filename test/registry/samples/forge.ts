import { TOOLSETS } from "#kernel";
import { draftOf, scriptedModel, until } from "#test";
import { after, leadingTo } from "../scene.ts";

let base_url: string;

export const options = { toolsets: [...TOOLSETS], network: leadingTo(() => `${base_url}/chat/completions`) };

const source = "async function handler({ n }) { return n * 2; }";
const DOUBLE = { name: "double", description: "Doubles a number", source };
const BRIEF = { request: "Double a number" };

const saved = ({ owner }) => owner.call("save_function", DOUBLE);

async function setModel({ owner }) {
  base_url = (await scriptedModel(draftOf(source))).settings.LLM_BASE_URL;
  for (const role of ["orchestrator", "utility"])
    await owner.call("set_model_profile", { role, model: "any", base_url });
}

export const samples = {
  save_function: DOUBLE,
  list_functions: after(saved),
  get_function: after(saved, { name: "double" }),
  restore_function: after((scene) => saved(scene).then(() => saved(scene)), { name: "double", version: 1 }),
  delete_function: after(saved, { name: "double" }),
  try_function: { source, input: { n: 21 } },

  draft_function: after(setModel, BRIEF),
  async get_function_draft(scene) {
    await setModel(scene);
    const { id } = await scene.owner.call("draft_function", BRIEF);
    await until(async () => (await scene.owner.call("get_run", { id })).run.ended_at);
    return { id };
  },
};
