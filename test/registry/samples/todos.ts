import { OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const others = async ({ claude }) => {
  const shared = { title: OTHERS_WORDS, notes: OTHERS_WORDS, visibility: "workspace", assignee: "codex" };
  return { id: (await claude.call("create_todo", shared)).id };
};
const own = async ({ codex }) => ({ id: (await codex.call("create_todo", { title: "Renew the domain" })).id });

export const samples = {
  create_todo: { title: "Renew the domain", notes: "before it lapses", assignee: "claude" },
  get_todo: others,
  list_todos: (scene) => others(scene).then(() => ({})),
  update_todo: async (scene) => ({ ...(await others(scene)), status: "doing" }),
  complete_todo: others,
  delete_todo: own,
  restore_todo: async (scene) => ({ id: (await scene.codex.call("delete_todo", await own(scene))).id }),

  run_tool: async (scene) => ({
    steps: [
      { tool: "get_todo", input: await others(scene) },
      { tool: "complete_todo", input: { id: "{{prev.id}}" } },
    ],
  }),
  list_runnable_tools: {},
};
