import { OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const entry = { term: "SLA", definition: "what we promise" };
const others = ({ claude }) =>
  claude.call("create_term", { term: OTHERS_WORDS, definition: OTHERS_WORDS, visibility: "workspace" });
const own = async ({ codex }) => (await codex.call("create_term", entry)).id;
async function trashed(scene) {
  const ids = [await own(scene)];
  await scene.codex.call("archive_items", { ids });
  return { ids };
}

export const samples = {
  list_items: (scene) => others(scene).then(() => ({})),
  get_item: async (scene) => ({ id: (await others(scene)).id }),
  share_items: async (scene) => ({ ids: [await own(scene)], visibility: "workspace" }),
  archive_items: async (scene) => ({ ids: [await own(scene)] }),
  restore_items: trashed,
  destroy_items: trashed,

  create_term: { ...entry, collection: "Ops" },
  list_terms: (scene) => others(scene).then(() => ({})),
  update_term: async (scene) => ({ id: (await others(scene)).id, notes: "see the contract" }),
  delete_term: async (scene) => ({ id: await own(scene) }),
};
