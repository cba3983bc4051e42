import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: ["bus", "workspace"] };

async function others({ claude }) {
  const words = { text: OTHERS_WORDS, subject: OTHERS_WORDS, from: OTHERS_WORDS, metadata: { note: OTHERS_WORDS } };
  return { id: (await claude.call("save_message", { ...words, source: "sms", visibility: "workspace" })).id };
}

export const samples = {
  save_message: { text: "the parcel is here", source: "sms", external_id: "SM1", collection: "Ops" },
  list_messages: after(others),
  get_inbound_message: others,
  count_inbound_messages: after(others),
  mark_inbound_messages: async (scene) => ({ ids: [(await others(scene)).id] }),
  delete_inbound_message: async ({ codex }) => ({ id: (await codex.call("save_message", { text: "spam" })).id }),
};
