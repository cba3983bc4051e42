import { type Actor, notFound, preview, unknownName } from "#kernel";
import type { View } from "#runtime";
import { type Db, prepared } from "#storage";
import { CHAT_ROOMS, isChat } from "./chat-rooms.ts";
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

const membership = prepared((db, p: { member: string; room: string }) =>
  db.selectFrom("room_members").select("room").where("member", "=", p.member).where("room", "=", p.room),
);

const roomsAndChatsOf = async (db: Db, member: string) => (await memberships(db, { member })).map(({ room }) => room);

export const roomsOf = async (db: Db, member: string) =>
  (await roomsAndChatsOf(db, member)).filter((room) => !isChat(room));

export const isRoomMember = async (db: Db, member: string, room: string) =>
  (await membership(db, { member, room })).length > 0;

export const isInviteOnly = async (db: Db, room: string | null) =>
  room !== null && (await findRoom(db, room))?.invite_only === 1;

export const isShutOut = async (db: Db, member: string, room: string | null) =>
  room !== null && (await isInviteOnly(db, room)) && !(await isRoomMember(db, member, room));

export async function membersOf(db: Db, room: string): Promise<string[]> {
  const members = await db
    .selectFrom("room_members")
    .innerJoin("members", "members.name", "member")
    .select("name")
    .where("room", "=", room)
    .where("revoked_at", "is", null)
    .orderBy("name")
    .execute();
  return members.map(({ name }) => name);
}

const readersOf = ({ name, company = [] }: Actor) => [name, ...company];

/** The rooms and chats that the actor is in, and so is all of its company. */
export async function readableRooms(db: Db, actor: Actor): Promise<string[]> {
  let rooms = await roomsAndChatsOf(db, actor.name);
  for (const other of actor.company ?? []) {
    const theirs = new Set(await roomsAndChatsOf(db, other));
    rooms = rooms.filter((room) => theirs.has(room));
  }
  return rooms;
}

/** Its participants may read a conversation, and so may an administrator. A key is never an administrator. */
export async function canRead({ db, actor }: View, conversation: ConversationRow): Promise<boolean> {
  if (actor.isAdmin) return true;
  if (conversation.room !== null) return (await readableRooms(db, actor)).includes(conversation.room);
  return readersOf(actor).every((name) => conversation.created_by === name || conversation.peer === name);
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

/** The rooms that the caller is in or could join. Of an invite-only room, outsiders learn not even the name. */
export async function visibleRooms({ db, actor }: View): Promise<RoomRow[]> {
  const own = await roomsOf(db, actor.name);
  const all = await db
    .selectFrom("conversations")
    .selectAll()
    .where("room", "not like", CHAT_ROOMS)
    .$narrowType<{ room: string }>()
    .orderBy("room")
    .execute();
  return all.filter(({ room, invite_only }) => !invite_only || actor.isAdmin || own.includes(room));
}

/** One of those. Only its name is open to the caller until they join it. */
export async function visibleRoom(view: View, name: string): Promise<RoomRow> {
  const room = isChat(name) ? undefined : await findRoom(view.db, name);
  if (room && (!room.invite_only || (await canRead(view, room)))) return room;
  const known = (await visibleRooms(view)).map((each) => each.room);
  throw unknownName("room", name, known, "create_room makes a new one.");
}

export async function requireRoom(view: View, name: string): Promise<RoomRow> {
  const room = await visibleRoom(view, name);
  if (await canRead(view, room)) return room;
  throw notFound(`You are not in the room ${name}. Call join_room first.`);
}
