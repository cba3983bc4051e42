import { z } from "zod";
import { collectionChars } from "#assistant/runs";
import { Id, Limit, PageBudget } from "#kernel";
import { memberTopic, operation } from "#runtime";
import { tokensIn } from "#workspace/collections";
import { ChatMessage, common, presentChat, presentChatMessage, ShownChat } from "./schema.ts";
import { markRead, requireChat } from "./store.ts";

const Before = z.int().min(0).default(Number.MAX_SAFE_INTEGER);

export const listChats = operation({
  ...common,
  name: "list_chats",
  summary:
    "List your chats and team threads, latest first. While more is true, pass the last one's last_seq as before.",
  http: "GET /chats",
  effect: "read",
  input: z.object({
    item: Id.optional().describe("Only those that you started about this item"),
    unread: z.boolean().default(false).describe("Only those with something new"),
    before: Before,
    limit: Limit,
  }),
  output: z.object({ chats: z.array(ShownChat), more: z.boolean() }),
  async run(view, { item, unread, before, limit }) {
    const { db, actor } = view;
    const found = await db
      .selectFrom("room_members")
      .innerJoin("conversations", "conversations.room", "room_members.room")
      .innerJoin("chats", "thread_id", "conversations.id")
      .selectAll(["conversations", "chats"])
      .$narrowType<{ room: string }>()
      .where("member", "=", actor.name)
      .where("last_seq", "<", before)
      .$if(item !== undefined, (chats) => chats.where((chat) => chat.and({ item_id: item, created_by: actor.name })))
      .$if(unread, (chats) => chats.whereRef("read_seq", "<", "last_seq"))
      .orderBy("last_seq", "desc")
      .limit(limit + 1)
      .execute();
    const { rows, more } = new PageBudget(actor, limit).take(
      await Promise.all(found.map((chat) => presentChat(view, chat))),
    );
    return { chats: rows, more };
  },
});

export const getChat = operation({
  ...common,
  name: "get_chat",
  summary: "Read a chat's title, members and collections.",
  http: "GET /chats/:id",
  effect: "read",
  input: z.object({ id: Id }),
  output: ShownChat,
  run: async (view, { id }) => presentChat(view, await requireChat(view, id)),
});

export const readChat = operation({
  ...common,
  name: "read_chat",
  summary: "Read the latest page of a chat, oldest first. If older is true, pass the first seq as before to go back.",
  http: "GET /chats/:id/messages",
  effect: "read",
  input: z.object({ id: Id, before: Before, limit: Limit }),
  output: z.object({ messages: z.array(ChatMessage), older: z.boolean() }),
  async run(view, { id, before, limit }) {
    await requireChat(view, id);
    const found = await view.db
      .selectFrom("messages")
      .leftJoin("answer_ratings", (own) =>
        own.onRef("message_id", "=", "messages.id").on("member", "=", view.actor.name),
      )
      .selectAll("messages")
      .select("rating")
      .where("thread_id", "=", id)
      .where("messages.seq", "<", before)
      .orderBy("messages.seq", "desc")
      .limit(limit + 1)
      .execute();
    const { rows, more } = new PageBudget(view.actor, limit).take(
      found.map((row) => ({ ...presentChatMessage(view, row), rating: row.rating ?? undefined })),
    );
    return { messages: rows.toReversed(), older: more };
  },
});

export const markChatRead = operation({
  ...common,
  name: "mark_chat_read",
  summary: "Count everything in a chat as read.",
  http: "POST /chats/:id/read",
  effect: "write",
  input: z.object({ id: Id }),
  output: z.object({ cursor: z.int() }),
  async run(change, { id }) {
    const chat = await requireChat(change, id);
    await markRead(change, chat, chat.last_seq);
    change.emit("chat.read", { subject: chat.room, audience: [memberTopic(change.actor.name)] });
    return { cursor: chat.last_seq };
  },
});

export const getChatLimits = operation({
  ...common,
  name: "get_chat_limits",
  summary: "Give the model's window, how much of it collections may fill, and the size of the largest attachment.",
  http: "GET /chat-limits",
  effect: "read",
  input: z.object({}),
  output: z.object({ context_tokens: z.int(), collection_tokens: z.int(), max_upload_bytes: z.number() }),
  run: async ({ settings }) => ({
    context_tokens: settings.LLM_CONTEXT_TOKENS,
    collection_tokens: tokensIn(collectionChars(settings.LLM_CONTEXT_TOKENS)),
    max_upload_bytes: settings.MAX_UPLOAD_MB * 2 ** 20,
  }),
});
