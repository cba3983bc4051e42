import { PNG } from "../../support/images.ts";
import { OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const runbook = { title: "Runbook", content: "restart the walrus" };
const own = async ({ codex }) => ({ id: (await codex.call("create_artifact", runbook)).id });
async function others({ claude }) {
  const state = { untrusted: false, note: OTHERS_WORDS };
  const made = { title: OTHERS_WORDS, content: OTHERS_WORDS, state, visibility: "workspace" };
  return { id: (await claude.call("create_artifact", made)).id };
}
const plus = (target, input) => async (scene) => ({ ...(await target(scene)), ...input });

export const samples = {
  create_artifact: { ...runbook, visibility: "unlisted", collection: "Ops" },
  get_artifact: others,
  list_artifacts: (scene) => others(scene).then(() => ({ include: "content" })),
  update_artifact: plus(others, { title: "A better title" }),
  delete_artifact: own,
  restore_artifact: async (scene) => scene.codex.call("delete_artifact", await own(scene)).then(({ id }) => ({ id })),
  list_artifact_versions: others,
  get_artifact_version: plus(others, { number: 1 }),
  restore_artifact_version: plus(others, { number: 1 }),
  set_artifact_password: plus(own, { password: "open the gate" }),
  remove_artifact_password: own,
  save_artifact_state: plus(own, { state: ["buy some milk"] }),
  add_artifact_image: plus(own, { data_base64: PNG.toString("base64") }),
};
