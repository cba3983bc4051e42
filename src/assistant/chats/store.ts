import { canRead, chatRoom, findRoom, isRoomMember, membersOf, type RoomRow, roomEvent } from "#bus/conversations";
import { forbidden, notFound, preview } from "#kernel";
import { type Change, memberTopic, type View } from "#runtime";

/** What a chat adds to its conversation, whose `subject` is its title. Its members are those who ask, not the agent. */
interface ChatRow {
  thread_id: string;
  agent: string;
  /** The item on whose page it was started. */
  item_id: string | null;
  /** JSON of collection ids. */
  collections: string;
}

declare module "#storage" {
  interface Tables {
    chats: ChatRow;
  }
}

export type Chat = RoomRow & ChatRow;

export const collectionsOf = (chat: Chat): string[] => JSON.parse(chat.collections);

export const isTeamThread = async ({ db }: View, chat: Chat) => (await membersOf(db, chat.room)).length > 1;

export async function requireChat(view: View, id: string): Promise<Chat> {
  const row = await view.db.selectFrom("chats").selectAll().where("thread_id", "=", id).executeTakeFirst();
  const thread = row && (await findRoom(view.db, chatRoom(id)));
  if (row && thread && (await canRead(view, thread))) return { ...thread, ...row };
  throw notFound(`You are in no chat ${preview(id, 40)}. Take its id from list_chats.`);
}

/** An administrator can read any chat, but speaks only where they were invited. */
export async function requireOwnChat(view: View, id: string): Promise<Chat> {
  const chat = await requireChat(view, id);
  if (await isRoomMember(view.db, view.actor.name, chat.room)) return chat;
  throw forbidden(`You are not in this chat. Ask ${chat.created_by} to add you.`);
}

export const mayManage = ({ actor }: View, chat: Chat) => actor.isAdmin || actor.name === chat.created_by;

export function checkMayManage(view: View, chat: Chat): void {
  if (!mayManage(view, chat))
    throw forbidden(`Only whoever started this chat (${chat.created_by}) or an administrator can do that.`);
}

/** `members` hear of it too, though they have only now come or gone. */
export function announce({ emit }: Change, verb: string, room: string, members: readonly string[] = []): number {
  const event = roomEvent(room);
  return emit(`chat.${verb}`, { ...event, audience: [...event.audience, ...members.map(memberTopic)] });
}

export const markRead = ({ db, actor }: Change, { room }: Chat, read_seq: number) =>
  db.updateTable("room_members").set({ read_seq }).where("member", "=", actor.name).where("room", "=", room).execute();
