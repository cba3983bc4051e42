import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const shared = { visibility: "workspace" };
const othersTodo = ({ claude }) => claude.call("create_todo", { title: OTHERS_WORDS, ...shared });

async function others({ claude }) {
  const table = await claude.call("create_table", { name: "Depots", columns: [{ name: OTHERS_WORDS }], ...shared });
  await claude.call("add_table_row", { id: table.id, values: { [OTHERS_WORDS]: OTHERS_WORDS } });
  const definition = { type: "chart", source: "table", spec: { table: table.id, group_by: OTHERS_WORDS } };
  return { id: (await claude.call("create_widget", { title: OTHERS_WORDS, ...definition, ...shared })).id };
}

const own = { title: "Open work", type: "stat", source: "todos", spec: { status: "open", q: "the domain" } };

export const samples = {
  get_home: after(othersTodo),
  create_widget: own,
  get_widget: others,
  list_widgets: after(others),
  read_widget: others,
  preview_widget: after(othersTodo, { type: "list", source: "todos" }),
  update_widget: async (scene) => ({ ...(await others(scene)), title: "Our depots" }),
  remove_widget: async ({ codex }) => ({ id: (await codex.call("create_widget", own)).id }),
};
