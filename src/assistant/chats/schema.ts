import { z } from "zod";
import { Attachment } from "#assistant/runs";
import { Body, Message, type MessageRow, membersOf, presentMessage } from "#bus/conversations";
import { Id, isoTime } from "#kernel";
import type { View } from "#runtime";
import { ItemRef } from "#workspace/items";
import { type Chat, collectionsOf, mayManage } from "./store.ts";

/** A model has the bus's own tools for talking to another. */
export const common = { who: "member", toolset: "assistant", unlisted: true } as const;

export const ChatTitle = z.string().trim().min(1).max(200).describe("Up to 200 characters");
export const Collections = z.array(ItemRef).max(20).describe("Up to 20 collections for the agent to work from");

export const Saying = z.object({
  text: Body,
  attachments: z.array(Id).max(10).default([]).describe("The ids of up to 10 files"),
  artifact: Id.optional().describe("The artifact that a request to change something means"),
});

export const Sent = z.object({
  message_id: z.string(),
  run_id: z.string().nullable().describe("The run that answers it. Null in a team thread, unless it names the agent"),
});

export const ShownChat = z.object({
  id: z.string(),
  title: z.string(),
  agent: z.string(),
  owner: z.string(),
  members: z.array(z.string()),
  item: z.string().nullable(),
  collections: z.array(z.string()),
  can_manage: z.boolean(),
  unread: z.boolean(),
  last_seq: z.int(),
  updated_at: z.string(),
  untrusted: z.boolean(),
});

export async function presentChat(view: View, chat: Chat): Promise<z.input<typeof ShownChat>> {
  const { db, actor } = view;
  const place = db.selectFrom("room_members").select("read_seq").where("member", "=", actor.name);
  const own = await place.where("room", "=", chat.room).executeTakeFirst();
  return {
    ...chat,
    title: chat.subject ?? "",
    owner: chat.created_by,
    members: await membersOf(db, chat.room),
    item: chat.item_id,
    collections: collectionsOf(chat),
    can_manage: mayManage(view, chat),
    unread: own !== undefined && (own.read_seq ?? 0) < chat.last_seq,
    updated_at: isoTime(chat.updated_at),
    untrusted: chat.created_by !== actor.name,
  };
}

export const RATINGS = ["up", "down"] as const;

/** A message's metadata. An answer keeps what made it, because its run is not kept for ever. */
const Extras = z.object({
  attachments: z.array(Attachment).default([]).describe("The files sent with it, or the items that an answer made"),
  model: z.string().optional(),
  tools: z.array(z.string()).optional(),
});

export const extrasOf = ({ metadata }: Pick<MessageRow, "metadata">) => Extras.parse(JSON.parse(metadata ?? "{}"));

export const ChatMessage = Message.omit({ metadata: true }).extend({
  ...Extras.shape,
  rating: z.enum(RATINGS).optional().describe("Your own"),
});

export const presentChatMessage = (view: View, row: MessageRow) => ({ ...presentMessage(view, row), ...extrasOf(row) });
