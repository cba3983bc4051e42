import { PNG } from "../../support/images.ts";
import { OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

const IDEA = { title: "Dark mode", description: "for late nights" };
const REPOSITORY = { repository: "acme/shop" };
const data_base64 = PNG.toString("base64");

const others = async ({ claude }) => ({
  id: (await claude.call("create_feature_request", { title: OTHERS_WORDS, description: OTHERS_WORDS })).id,
});
const plus = (input) => async (scene) => ({ ...(await others(scene)), ...input });

export const samples = {
  create_feature_request: IDEA,
  get_feature_request: others,
  list_feature_requests: (scene) => others(scene).then(() => ({ status: "idea" })),
  update_feature_request: plus({ title: "A better title" }),
  delete_feature_request: async ({ codex }) => ({ id: (await codex.call("create_feature_request", IDEA)).id }),
  add_feature_screenshot: plus({ data_base64 }),
  async remove_feature_screenshot(scene) {
    const { id } = await others(scene);
    return { id, path: (await scene.claude.call("add_feature_screenshot", { id, data_base64 })).path };
  },
  approve_feature_request: plus({ version: 1, assignee: "codex", room: "general" }),
  move_feature_request: plus({ status: "shipped" }),
  // Without a token, GitHub is never called.
  async sync_feature_request(scene) {
    const { id } = await others(scene);
    await scene.owner.call("set_feature_repository", REPOSITORY);
    await scene.owner.call("approve_feature_request", { id, version: 1 });
    return { id };
  },
  get_feature_repository: {},
  set_feature_repository: REPOSITORY,
  clear_feature_repository: {},
};
