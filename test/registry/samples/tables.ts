import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const columns = [{ name: "note" }, { name: "count", type: "integer" }];

async function others({ claude }) {
  const details = { name: OTHERS_WORDS, description: OTHERS_WORDS, visibility: "workspace" };
  const { id } = await claude.call("create_table", { ...details, columns: [...columns, { name: OTHERS_WORDS }] });
  await claude.call("add_table_row", { id, values: { note: OTHERS_WORDS, count: 1 } });
  return id;
}

const onOthers = (input) => async (scene) => ({ id: await others(scene), ...input });

const form = { fields: [{ column: "note", required: true }, { column: OTHERS_WORDS }] };
async function ownForm(scene) {
  const id = await others(scene);
  return { id, form_id: (await scene.codex.call("create_table_form", { id, ...form })).form_id };
}

export const samples = {
  create_table_form: onOthers({ ...form, title: "Write to us" }),
  list_table_forms: ownForm,
  update_table_form: async (scene) => ({ ...(await ownForm(scene)), is_open: false }),
  delete_table_form: ownForm,

  create_table: { name: "Our depots", columns, collection: "Ops" },
  list_tables: after(others),
  get_table: onOthers(),
  update_table: onOthers({ name: "Our depots" }),
  delete_table: async ({ codex }) => ({ id: (await codex.call("create_table", { name: "Old", columns })).id }),
  add_table_column: onOthers({ name: "opened on", type: "date" }),
  update_table_column: onOthers({ column: "note", name: "our note", position: 2 }),
  drop_table_column: onOthers({ column: "note" }),
  query_table: onOthers({ where: [{ column: "count", op: "gte", value: 1 }], sort: [{ column: "note" }] }),
  add_table_row: onOthers({ values: { note: "one more row" } }),
  update_table_row: onOthers({ match: { count: 1 }, values: { note: "seen by us" } }),
  delete_table_row: onOthers({ row_ids: [1] }),
  import_table: { name: "Our depots", content_text: "city,staff\nNew York,9\n" },
  async preview_table_import({ claude }) {
    const content_text = `${OTHERS_WORDS},count\n${OTHERS_WORDS},1\n`;
    return {
      file_id: (await claude.call("create_file", { filename: "a.csv", content_text, visibility: "workspace" })).id,
    };
  },
  save_table_rows: onOthers({ rows: [{ _id: 1, count: 2 }, { note: "one more row" }] }),
};
