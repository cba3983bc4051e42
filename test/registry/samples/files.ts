import { standIn } from "#test";
import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const text = { filename: "plan.txt", content_text: "what we will do" };
const own = async ({ codex }) => (await codex.call("create_file", text)).id;
const others = ({ claude }) =>
  claude.call("create_file", {
    filename: `${OTHERS_WORDS}.txt`,
    content_text: OTHERS_WORDS,
    tags: [OTHERS_WORDS],
    source: { from: OTHERS_WORDS },
    visibility: "workspace",
  });
const profile = async () => ({ role: "utility", model: "small", base_url: (await standIn()).url, api_key: "secret" });
const chooseModel = async ({ owner }) => owner.call("set_model_profile", await profile());
/** The fuzzer tries every role, and one without a model is rightly `unavailable`. */
async function chooseEveryModel({ owner }) {
  const chosen = await profile();
  for (const role of ["orchestrator", "utility", "embedding"])
    await owner.call("set_model_profile", { ...chosen, role });
}

export const samples = {
  create_file: { ...text, collection: "Ops" },
  create_file_upload: { filename: "our build.zip" },
  async finalize_file_upload({ codex }) {
    const { upload_id, upload_url } = await codex.call("create_file_upload", { filename: "build.zip" });
    await fetch(upload_url, { method: "PUT", body: "bytes" });
    return { upload_id };
  },
  list_files: after(others),
  get_file: async (scene) => ({ id: (await others(scene)).id }),
  update_file: async (scene) => ({ id: (await others(scene)).id, tags: ["to be read"] }),
  share_files: async (scene) => ({ ids: [await own(scene)], lasts: "forever" }),
  unshare_files: async (scene) => ({ ids: [await own(scene)] }),
  delete_file: async (scene) => ({ id: await own(scene) }),

  add_note: { title: "On call", content: "ring twice, then wait" },
  rank_passages: after(others, { query: "claude" }),
  search_documents: after(others, { query: "claude" }),

  list_model_profiles: {},
  set_model_profile: profile,
  reset_model_profile: after(chooseModel, { role: "utility" }),
  test_model_profile: after(chooseEveryModel, { role: "utility" }),
};
