import type { z } from "zod";
import { ASSISTANT, findHostedAgent } from "#assistant/agents";
import { startRun } from "#assistant/runs";
import { postToRoom } from "#bus/conversations";
import { readMentions } from "#bus/tasks";
import { BusError, Id } from "#kernel";
import { type Change, operation } from "#runtime";
import { file } from "#workspace/files";
import { collection, findItem } from "#workspace/items";
import { profileOf } from "#workspace/models";
import { common, Saying, Sent } from "./schema.ts";
import { checkSkillIsShared, requireReadable } from "./sharing.ts";
import { type Chat, collectionsOf, isTeamThread, markRead, requireOwnChat } from "./store.ts";

async function checkCanAnswer(change: Change, agent: string) {
  if (!(await profileOf(change, "orchestrator"))) {
    throw new BusError("unavailable", "No model is set. An administrator chooses one under Settings, Models.");
  }
  if (await findHostedAgent(change.db, agent)) return;
  const other = agent === ASSISTANT ? "another hosted agent" : ASSISTANT;
  throw new BusError("not_found", `The hosted agent ${agent} was removed. Start a chat with ${other}.`);
}

/** The page no longer offers a deleted collection, so nobody could drop it. */
async function stillThere({ db }: Change, ids: readonly string[]) {
  const found = await Promise.all(ids.map((id) => findItem(db, collection, id)));
  return found.flatMap((each) => (each?.archived_at === null ? each.id : []));
}

/** The message and its run commit together. A name in it makes no task, so a chat adds nothing to Needs you. */
export async function say(change: Change, chat: Chat, saying: z.output<typeof Saying>, mentions: readonly string[]) {
  const { text, artifact } = saying;
  const isTeam = await isTeamThread(change, chat);
  const attachments = [];
  for (const ref of new Set(saying.attachments)) {
    const { id, kind, title } = await requireReadable(change, [file], ref, isTeam);
    attachments.push({ id, kind, title });
  }
  const message = await postToRoom(change, chat.room, { text, metadata: { attachments } });
  await markRead(change, chat, message.seq);
  if (isTeam && !mentions.includes(chat.agent)) return { message_id: message.id, run_id: null };

  await checkCanAnswer(change, chat.agent);
  if (isTeam) await checkSkillIsShared(change, text);
  const run = await startRun(change, {
    trigger: "chat",
    agent: chat.agent,
    actsFor: change.actor.name,
    message,
    collections: await stillThere(change, collectionsOf(chat)),
    inView: [...new Set([chat.item_id ?? [], artifact ?? []].flat())],
  });
  return { message_id: message.id, run_id: run.id };
}

export const sendChatMessage = operation({
  ...common,
  name: "send_chat_message",
  summary: "Write in a chat. Its agent answers, but in a team thread only if the text names it with @.",
  http: "POST /chats/:id/messages",
  effect: "write",
  creates: true,
  input: Saying.extend({ id: Id }),
  output: Sent,
  prepare: readMentions,
  run: async (change, { id, ...saying }, mentions) => say(change, await requireOwnChat(change, id), saying, mentions),
});
