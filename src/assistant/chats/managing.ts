import { z } from "zod";
import { ASSISTANT, requireHostedAgent } from "#assistant/agents";
import { chatRoom, membersOf } from "#bus/conversations";
import { readMentions } from "#bus/tasks";
import { Id, invalid, Name, newId, preview } from "#kernel";
import { type Change, operation } from "#runtime";
import { textIndex } from "#storage";
import { artifact } from "#workspace/artifacts";
import { cardBoard } from "#workspace/card-boards";
import { collection } from "#workspace/items";
import { invite, seat, stopRuns } from "./members.ts";
import { ChatTitle, Collections, common, presentChat, Saying, Sent, ShownChat } from "./schema.ts";
import { say } from "./sending.ts";
import { requireReadable } from "./sharing.ts";
import { announce, checkMayManage, collectionsOf, isTeamThread, requireChat, requireOwnChat } from "./store.ts";

const TITLE_CHARS = 60;

/** Those in `kept` are not checked again: another member may have picked them, or they may be gone. */
async function pick(change: Change, refs: readonly string[], isTeam: boolean, kept: readonly string[] = []) {
  const ids = new Set<string>();
  for (const ref of refs)
    ids.add(kept.includes(ref) ? ref : (await requireReadable(change, [collection], ref, isTeam)).id);
  return JSON.stringify([...ids]);
}

export const createChat = operation({
  ...common,
  name: "create_chat",
  summary: "Start a chat with a hosted agent, with its first message if you like. With members, it is a team thread.",
  http: "POST /chats",
  effect: "write",
  creates: true,
  input: Saying.extend({
    text: Saying.shape.text.optional(),
    title: ChatTitle.optional().describe("Up to 200 characters. Default: the start of the text"),
    agent: Name.default(ASSISTANT),
    members: z.array(Name).max(100).default([]).describe("Other people. Only a person in the web app can add them"),
    collections: Collections.default([]),
    item: Id.optional().describe("The collection, card wall or artifact that the whole chat is about"),
  }),
  output: ShownChat.extend(Sent.partial().shape),
  prepare: async (view, { text }) => (text === undefined ? [] : readMentions(view, { text })),
  async run(change, { title, agent, members, collections, item: itemId, text, ...saying }, mentions) {
    const { db, actor, now } = change;
    if (text === undefined && saying.attachments.length > 0) throw invalid("Attachments need a text to go with.");
    // People can talk in a team thread before any model is set.
    if (agent !== ASSISTANT) await requireHostedAgent(db, agent);
    const isTeam = members.some((name) => name !== actor.name);
    const item =
      itemId === undefined
        ? undefined
        : await requireReadable(change, [collection, cardBoard, artifact], itemId, isTeam);
    const picked = await pick(change, item?.kind === collection.name ? [item.id, ...collections] : collections, isTeam);

    const id = newId("thr");
    const room = chatRoom(id);
    const subject = title ?? preview(text ?? "New chat", TITLE_CHARS);
    const last_seq = announce(change, "created", room, [actor.name]);
    const times = { last_seq, created_at: now, updated_at: now };
    await db
      .insertInto("conversations")
      .values({ id, room, subject, created_by: actor.name, agent_turns: 0, invite_only: 1, ...times })
      .execute();
    await db.insertInto("chats").values({ thread_id: id, agent, item_id: item?.id, collections: picked }).execute();
    await seat(change, room, actor.name, last_seq);

    const chat = await requireChat(change, id);
    for (const name of members) await invite(change, chat, name);
    const sent = text !== undefined && (await say(change, chat, { ...saying, text }, mentions));
    return { ...(await presentChat(change, await requireChat(change, id))), ...sent };
  },
});

export const updateChat = operation({
  ...common,
  name: "update_chat",
  summary: "Choose the collections that a chat works from, or rename one that you started.",
  http: "PATCH /chats/:id",
  effect: "write",
  input: z.object({ id: Id, title: ChatTitle.optional(), collections: Collections.optional() }),
  output: ShownChat,
  async run(change, { id, title, collections: refs }) {
    const { db } = change;
    const chat = await (refs ? requireOwnChat : requireChat)(change, id);
    if (title !== undefined) {
      checkMayManage(change, chat);
      await db.updateTable("conversations").set({ subject: title }).where("id", "=", id).execute();
    }
    if (refs) {
      const collections = await pick(change, refs, await isTeamThread(change, chat), collectionsOf(chat));
      await db.updateTable("chats").set({ collections }).where("thread_id", "=", id).execute();
    }
    announce(change, "updated", chat.room);
    return presentChat(change, await requireChat(change, id));
  },
});

export const deleteChat = operation({
  ...common,
  name: "delete_chat",
  summary: "Delete a chat for good, with its messages, runs and ratings. Its files and artifacts stay.",
  http: "DELETE /chats/:id",
  effect: "write",
  input: z.object({ id: Id }),
  output: z.object({ id: z.string(), deleted: z.literal(true) }),
  async run(change, { id }) {
    const { db } = change;
    const chat = await requireChat(change, id);
    checkMayManage(change, chat);
    await stopRuns(change, chat, "The chat was deleted.");
    announce(change, "deleted", chat.room, await membersOf(db, chat.room));

    const messages = db.selectFrom("messages").select("id").where("thread_id", "=", id);
    await textIndex(db).remove(
      "message",
      (await messages.execute()).map((message) => message.id),
    );
    await db.deleteFrom("answer_ratings").where("message_id", "in", messages).execute();
    for (const table of ["runs", "messages", "chats"] as const)
      await db.deleteFrom(table).where("thread_id", "=", id).execute();
    await db.deleteFrom("room_members").where("room", "=", chat.room).execute();
    await db.deleteFrom("conversations").where("id", "=", id).execute();
    return { id, deleted: true as const };
  },
});
