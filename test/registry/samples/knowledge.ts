import { TOOLSETS } from "#kernel";
import { until } from "#test";
import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: [...TOOLSETS] };

async function home({ claude }) {
  const { id } = await claude.call("create_collection", { name: OTHERS_WORDS, visibility: "workspace" });
  await claude.call("set_compile_policy", { collection: id, never_auto: [`other ${OTHERS_WORDS}`] });
  return { collection: id };
}

async function page(scene) {
  const { claude } = scene;
  const source = await claude.call("create_term", { term: OTHERS_WORDS, definition: "a", visibility: "workspace" });
  const written = { id: "plan", title: OTHERS_WORDS, text: OTHERS_WORDS, labels: [OTHERS_WORDS], sources: [source.id] };
  return { id: (await claude.call("update_knowledge_page", { ...(await home(scene)), ...written })).page_id };
}

async function conflict(scene) {
  const revision = { ...(await page(scene)), mode: "revise", text: `More ${OTHERS_WORDS}` };
  return { id: (await scene.claude.call("update_knowledge_page", revision)).conflict_id };
}

/** One that has ended, so that nothing happens beside the call. */
async function pass(scene) {
  const { id } = await scene.claude.call("compile_collection", await home(scene));
  await until(async () => (await scene.claude.call("get_change_brief", { id })).ended_at);
  return { id };
}

export const samples = {
  compile_collection: home,
  get_change_brief: pass,
  list_change_briefs: after(pass),

  list_knowledge_pages: after(page),
  get_knowledge_page: page,
  update_knowledge_page: async (scene) => ({ ...(await page(scene)), text: "The fee is zero" }),
  confirm_knowledge_page: async (scene) => ({ ...(await page(scene)), version: 1 }),

  list_conflicts: after(conflict),
  get_conflict: conflict,
  resolve_conflict: async (scene) => ({ ...(await conflict(scene)), decision: "keep", note: "It was right" }),

  get_compile_policy: home,
  set_compile_policy: async (scene) => ({ ...(await home(scene)), autonomy: "suggest" }),
};
