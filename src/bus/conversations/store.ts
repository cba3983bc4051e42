import type { z } from "zod";
import type { Via } from "#kernel";
import { type Db, type Flag, prepared } from "#storage";
import type { Delivery, Kind } from "./schema.ts";

/** A room, or a direct thread between `created_by` and `peer`. */
export interface ConversationRow {
  id: string;
  room: string | null;
  subject: string | null;
  created_by: string;
  peer: string | null;
  /** The loop guard's count since a person last spoke: a thread's last hop, or a room's run of agent posts. */
  agent_turns: number;
  /** The room is hidden from those who are not in it. */
  invite_only: Flag;
  last_seq: number;
  created_at: number;
  updated_at: number;
}

export type RoomRow = ConversationRow & { room: string };

export interface MessageRow {
  seq: number;
  id: string;
  thread_id: string;
  room: string | null;
  sender: string;
  recipient: string | null;
  kind: z.output<typeof Kind>;
  text: string;
  metadata: string | null;
  about: string | null;
  in_reply_to: string | null;
  hop: number;
  via: Via;
  delivery: z.output<typeof Delivery> | null;
  /** A waker's reference for its delivery, and why it failed. */
  external_ref: string | null;
  error: string | null;
  /** No read has returned it, and its recipient has not handled it by id. */
  is_new: Flag;
  seen_at: number | null;
  /** Set exactly while it is an open request, or other mail that is seen and still open. */
  deadline_at: number | null;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    conversations: ConversationRow;
    messages: MessageRow;
    room_members: {
      room: string;
      member: string;
      seen_ranges: string;
      /** In a chat, which is read from its end, this stands in for the ranges. */
      read_seq: number | null;
    };
  }
}

export const insertConversation = prepared((db, p: Omit<ConversationRow, "invite_only">) => {
  const { id, room, subject, created_by, peer, agent_turns, last_seq, created_at, updated_at } = p;
  return db
    .insertInto("conversations")
    .values({ id, room, subject, created_by, peer, agent_turns, last_seq, created_at, updated_at, invite_only: 0 });
});

export const advanceConversation = prepared(
  (
    db,
    { id, agent_turns, last_seq, updated_at }: Pick<ConversationRow, "id" | "agent_turns" | "last_seq" | "updated_at">,
  ) => db.updateTable("conversations").set({ agent_turns, last_seq, updated_at }).where("id", "=", id),
);

export const insertMessage = prepared((db, p: MessageRow) => {
  const { seq, id, thread_id, room, sender, recipient, kind, text, metadata, about, in_reply_to } = p;
  const { hop, via, delivery, error, is_new, deadline_at, created_at } = p;
  const content = { seq, id, thread_id, room, sender, recipient, kind, text, metadata, about, in_reply_to };
  return db.insertInto("messages").values({ ...content, hop, via, delivery, error, is_new, deadline_at, created_at });
});

const conversationById = prepared((db, p: { id: string }) =>
  db.selectFrom("conversations").selectAll().where("id", "=", p.id),
);
const roomByName = prepared((db, p: { name: string }) =>
  db.selectFrom("conversations").selectAll().where("room", "=", p.name),
);
const messageById = prepared((db, p: { id: string }) => db.selectFrom("messages").selectAll().where("id", "=", p.id));

// These ignore who is asking. An operation loads rows through access.ts.
export const findConversation = async (db: Db, id: string) => (await conversationById(db, { id })).at(0);
export const findRoom = async (db: Db, name: string) => (await roomByName(db, { name })).at(0) as RoomRow | undefined;
export const findMessage = async (db: Db, id: string) => (await messageById(db, { id })).at(0);

export const updateMessage = (db: Db, { seq }: Pick<MessageRow, "seq">, values: Partial<MessageRow>) =>
  db.updateTable("messages").set(values).where("seq", "=", seq).execute();
