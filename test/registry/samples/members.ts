import { after, OTHERS_WORDS } from "../scene.ts";

export const publicEvents = ["member.registered", "member.updated", "member.revoked", "member.status_set"];

export const samples = {
  whoami: {},
  list_agents: after(({ claude }) => claude.call("set_status", { status: "busy", text: OTHERS_WORDS })),
  set_status: { status: "busy", text: "fixing the parser" },
  // The server has made its owner already, so this one is asked for under a new name.
  ensure_owner: after(({ app }) => Object.assign(app.services.settings, { OWNER_NAME: "ada" })),
  register_agent: { name: "grok", description: "reads the news" },
  update_agent: { name: "claude", description: "reviews the code", toolsets: ["bus"] },
  revoke_agent: { name: "claude" },
  list_members: {},
  create_key: { name: "laptop", agent: "codex" },
  list_keys: {},
  revoke_key: { name: "claude" },

  async change_password({ admin, owner }) {
    const token = (await admin("create_password_link")).url.split("#")[1];
    await owner.send("POST", "/chat/api/setup", { token, password: "the old password" });
    return { current: "the old password", password: "the new password" };
  },
  end_sessions: {},
  create_password_link: {},
};
