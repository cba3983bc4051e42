import { PNG } from "../../support/images.ts";
import { OTHERS_WORDS } from "../scene.ts";

const network = {
  resolve: async () => ["93.184.215.14"],
  send: async () => ({ status: 200, headers: new Headers({ "content-type": "image/png" }), body: PNG }),
};
export const options = { toolsets: ["bus", "workspace"], network };

const url = "https://example.com/";
async function others({ claude }) {
  const saved = { url, title: OTHERS_WORDS, notes: OTHERS_WORDS, visibility: "workspace" };
  return { id: (await claude.call("save_link", saved)).id };
}

export const samples = {
  save_link: { url, notes: "read this first", collection: "Ops" },
  get_link: others,
  list_links: (scene) => others(scene).then(() => ({})),
  update_link: async (scene) => ({ ...(await others(scene)), description: "a better one" }),
  set_link_screenshot: async (scene) => ({ ...(await others(scene)), image_url: url }),
  delete_link: async ({ codex }) => ({ id: (await codex.call("save_link", { url })).id }),
};
