import { notFound, preview, unknownName } from "#kernel";
import type { View } from "#runtime";
import { type Db, prepared } from "#storage";
import {
  type ConversationRow,
  findConversation,
  findMessage,
  findRoom,
  type MessageRow,
  type RoomRow,
} from "./store.ts";

const memberships = prepared((db, p: { member: string }) =>
  db.selectFrom("room_members").select("room").where("member", "=", p.member).orderBy("room"),
);

export const roomsOf = async (db: Db, member: string) => (await memberships(db, { member })).map(({ room }) => room);

export const isRoomMember = async (db: Db, member: string, room: string) => (await roomsOf(db, member)).includes(room);

/** Its participants may read a conversation, and so may an administrator. A key is never an administrator. */
export async function canRead({ db, actor }: View, conversation: ConversationRow): Promise<boolean> {
  if (actor.isAdmin) return true;
  if (conversation.room !== null) return isRoomMember(db, actor.name, conversation.room);
  return conversation.created_by === actor.name || conversation.peer === actor.name;
}

export async function requireThread(view: View, id: string): Promise<ConversationRow> {
  const thread = await findConversation(view.db, id);
  if (thread && (await canRead(view, thread))) return thread;
  throw notFound(`You are in no thread ${preview(id, 40)}. Take thread_id from a message in read_inbox.`);
}

export async function requireMessage(
  view: View,
  id: string,
): Promise<{ message: MessageRow; thread: ConversationRow }> {
  const message = await findMessage(view.db, id);
  const thread = message && (await findConversation(view.db, message.thread_id));
  if (message && thread && (await canRead(view, thread))) return { message, thread };
  throw notFound(`You have no message ${preview(id, 40)}. Take message_id from read_inbox.`);
}

/** A room that the caller could join. Only its name is open to them until they do. */
export async function visibleRoom({ db }: View, name: string): Promise<RoomRow> {
  const room = await findRoom(db, name);
  if (room) return room;
  const rooms = await db.selectFrom("conversations").select("room").where("room", "is not", null).execute();
  throw unknownName(
    "room",
    name,
    rooms.flatMap((known) => known.room ?? []),
    "create_room makes a new one.",
  );
}

export async function requireRoom(view: View, name: string): Promise<RoomRow> {
  const room = await visibleRoom(view, name);
  if (await canRead(view, room)) return room;
  throw notFound(`You are not in the room ${name}. Call join_room first.`);
}
