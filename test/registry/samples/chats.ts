import { postToRoom } from "#bus/conversations";
import { SERVER, TOOLSETS } from "#kernel";
import { scriptedModel } from "#test";
import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: [...TOOLSETS] };

const chatOf = async (member, more = {}) => ({ id: (await member.call("create_chat", more)).id });
const own = ({ codex }) => chatOf(codex);

/** With claude seated in it, so that a message starts no run beside the call. */
async function shared({ codex, claude, app }) {
  const { id } = await chatOf(claude, { title: OTHERS_WORDS });
  const seat = { room: `chat:${id}`, member: "codex", seen_ranges: "[]", read_seq: 0 };
  await app.services.write(SERVER, ({ db }) => db.insertInto("room_members").values(seat).execute());
  await claude.call("send_chat_message", { id, text: OTHERS_WORDS });
  await codex.call("mark_chat_read", { id });
  return { id };
}

async function answer({ owner, app }) {
  await owner.call("create_agent", { name: "scribe" });
  const { id } = await chatOf(owner, { agent: "scribe" });
  const post = (change) => postToRoom(change, `chat:${id}`, { text: OTHERS_WORDS });
  return { message_id: (await app.services.write({ ...SERVER, name: "scribe" }, post)).id };
}

/** Without one, a first message that the fuzzer adds is rightly `unavailable`. */
async function withModel({ owner }) {
  const base_url = (await scriptedModel()).settings.LLM_BASE_URL;
  await owner.call("set_model_profile", { role: "orchestrator", model: "scripted", base_url });
}

async function withPerson(scene, members) {
  await scene.addPerson("maya");
  return { ...(await chatOf(scene.owner, { members })), name: "maya" };
}

export const samples = {
  create_chat: after(withModel, { title: "Launch plans" }),
  list_chats: (scene) => shared(scene).then(() => ({})),
  get_chat: shared,
  read_chat: shared,
  send_chat_message: async (scene) => ({ ...(await shared(scene)), text: "Good morning" }),
  update_chat: async (scene) => ({ ...(await own(scene)), title: "Launch plans" }),
  delete_chat: own,
  mark_chat_read: own,
  add_chat_member: (scene) => withPerson(scene, []),
  remove_chat_member: (scene) => withPerson(scene, ["maya"]),
  rate_answer: async (scene) => ({ ...(await answer(scene)), rating: "up" }),
  list_ratings: {},
  get_chat_limits: {},
};
