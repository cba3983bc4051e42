import { CLAUDE_CALLBACK, registeredClient } from "#test";
import { after, OTHERS_WORDS } from "../scene.ts";

const enrolDuet = ({ admin }) => admin("enrol_agent", { name: "duet", type: "duet" });
const withDuet = (input) => after(enrolDuet, input);

async function connectDuet(scene) {
  await enrolDuet(scene);
  await (await registeredClient(scene)).connect("duet");
  return { id: (await scene.admin("list_grants")).grants[0].id };
}

export const samples = {
  enrol_agent: { name: "duet", type: "duet" },
  create_pairing_code: withDuet({ agent: "duet" }),
  describe_setup: withDuet({ agent: "duet" }),
  set_via: withDuet({ agent: "claude", via: "duet" }),

  async follow_request({ codex, claude }) {
    const { message_id } = await codex.call("send_message", { to: "claude", text: "review the parser" });
    for (const name of ["report_progress", "reply"]) await claude.call(name, { message_id, text: OTHERS_WORDS });
    return { message_id };
  },

  list_grants: after(connectDuet),
  revoke_grant: connectDuet,

  list_oauth_clients: withDuet(),
  set_oauth_client: withDuet({ client_id: "work", redirect_uris: [CLAUDE_CALLBACK], agents: ["duet"] }),
  add_oauth_callback: withDuet({ agent: "duet", url: "https://claude.com/callback" }),
  remove_oauth_client: after(({ admin }) => admin("set_oauth_client", { client_id: "work", agents: [] }), {
    client_id: "work",
  }),
};
