import { TOOLSETS } from "#kernel";
import { standIn } from "#test";
import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: [...TOOLSETS], settings: { OUTBOUND_ALLOW_HOSTS: "127.0.0.1" } };

const SECRET = { name: "github", value: "a secret value", description: OTHERS_WORDS, hosts: ["api.example.com"] };
const TOOL = { name: "weather", description: "Gives the forecast", url: "https://example.com/weather" };

const secret = ({ owner }) => owner.call("save_secret", SECRET);
const tool = ({ owner }) => owner.call("create_http_tool", TOOL);

export const samples = {
  save_secret: SECRET,
  list_secrets: after(secret),
  async get_secret(scene) {
    await scene.owner.call("set_tool_policy", { name: "get_secret", policy: "on" });
    return { name: (await secret(scene)).name };
  },
  delete_secret: after(secret, { name: "github" }),

  http_request: async () => ({ url: (await standIn((_, response) => response.end(OTHERS_WORDS))).url }),
  create_http_tool: TOOL,
  update_http_tool: after(tool, { name: "weather", method: "GET" }),
  delete_http_tool: after(tool, { name: "weather" }),
  list_http_tools: after(tool),
};
