import { OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const entry = { term: "SLA", definition: "what we promise" };
const others = ({ claude }) =>
  claude.call("create_term", { term: OTHERS_WORDS, definition: OTHERS_WORDS, visibility: "workspace" });
const own = async ({ codex }) => (await codex.call("create_term", entry)).id;
const filed = async ({ codex }) => ({
  id: (await codex.call("create_term", { ...entry, collection: "Ops" })).id,
  collection: "Ops",
});
const fact = { content: "prefers tabs", key: "indent" };
const remembered = async ({ codex }) => ({ id: (await codex.call("remember", fact)).id });
async function holdingOthers(scene) {
  const { id } = await scene.claude.call("create_collection", { name: OTHERS_WORDS, visibility: "workspace" });
  await scene.claude.call("add_to_collection", { collection: id, id: (await others(scene)).id });
  return id;
}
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

  list_collections: ({ claude }) =>
    claude.call("create_collection", { name: OTHERS_WORDS, visibility: "workspace" }).then(() => ({})),
  create_collection: { name: "Ops" },
  update_collection: async (scene) => ({ id: (await filed(scene)).collection, name: "Operations" }),
  delete_collection: async (scene) => ({ id: (await filed(scene)).collection }),
  add_to_collection: async (scene) => ({ id: await own(scene), collection: "Ops" }),
  remove_from_collection: filed,

  get_collection: async (scene) => ({ id: await holdingOthers(scene) }),
  describe_collection: async (scene) => ({ id: await holdingOthers(scene) }),
  measure_collections: async (scene) => ({ collections: [await holdingOthers(scene)] }),

  remember: fact,
  list_memories: (scene) => remembered(scene).then(() => ({})),
  get_memory: remembered,
  update_memory: async (scene) => ({ ...(await remembered(scene)), pinned: true }),
  forget: remembered,

  get_term: async (scene) => ({ id: (await others(scene)).id }),
  create_term: { ...entry, collection: "Ops" },
  list_terms: (scene) => others(scene).then(() => ({})),
  update_term: async (scene) => ({ id: (await others(scene)).id, notes: "see the contract" }),
  delete_term: async (scene) => ({ id: await own(scene) }),
};
