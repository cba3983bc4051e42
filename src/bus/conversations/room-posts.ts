import { newId, paused } from "#kernel";
import { ADMINS, type Change, hook, roomTopic, type View } from "#runtime";
import { isChat } from "./chat-rooms.ts";
import { advanceConversation, findRoom, insertMessage, type MessageRow, type RoomRow } from "./store.ts";

export const roomPosted = hook<MessageRow & { room: string }>("room post made");
export const roomPauseChanged = hook<{ room: string; isPaused: boolean }>("room paused or resumed");

export const isRoomPaused = ({ settings }: View, room: RoomRow) => room.agent_turns >= settings.ROOM_AGENT_CAP;

export const roomEvent = (room: string, subject = room) => ({
  subject,
  audience: [roomTopic(room), ADMINS],
  data: { room },
});

interface RoomDraft {
  text: string;
  about?: string;
  metadata?: object;
  /** False for a post that cannot be part of a loop. */
  countsTowardsPause?: boolean;
  /** For a post that asks for a person, which is what a paused room needs. */
  evenIfPaused?: boolean;
}

/** Stores a post under the actor's name, and keeps the room's loop guard. */
export async function postToRoom(change: Change, name: string, draft: RoomDraft): Promise<MessageRow> {
  const { db, actor, now, settings } = change;
  const { text, about = null, countsTowardsPause = !isChat(name), evenIfPaused = false } = draft;
  const room = await currentRoom(change, name);
  if (isRoomPaused(change, room) && !actor.isPerson && !evenIfPaused) {
    throw paused(
      `The room ${name} is paused after ${settings.ROOM_AGENT_CAP} posts in a row by agents, and nothing was posted. Stop posting here until a person writes. You can still update tasks, propose a plan or post a result.`,
    );
  }

  const id = newId("msg");
  const type = isChat(name) ? "chat.posted" : "room.posted";
  const seq = change.emit(type, { ...roomEvent(name, id), data: { room: name, ...(about && { about }) } });
  const message = {
    seq,
    id,
    thread_id: room.id,
    room: name,
    sender: actor.name,
    recipient: null,
    kind: "note",
    text,
    metadata: draft.metadata ? JSON.stringify(draft.metadata) : null,
    about,
    in_reply_to: null,
    hop: 0,
    via: actor.via,
    delivery: null,
    external_ref: null,
    error: null,
    is_new: 0,
    seen_at: null,
    deadline_at: null,
    created_at: now,
  } satisfies MessageRow;
  await insertMessage(db, message);
  await setTurns(change, room, actor.isPerson ? 0 : room.agent_turns + Number(countsTowardsPause), seq);
  await change.trigger(roomPosted, message);
  return message;
}

/** A person's decision in a room lifts its pause, as their post would. */
export async function resumeRoom(change: Change, name: string): Promise<void> {
  const room = await currentRoom(change, name);
  await setTurns(change, room, 0, room.last_seq);
}

/** Read afresh, because one change may post more than once. */
async function currentRoom({ db }: Change, name: string) {
  const room = await findRoom(db, name);
  if (!room) throw new Error(`The room ${name} was used before it was loaded.`);
  return room;
}

async function setTurns(change: Change, room: RoomRow, agent_turns: number, last_seq: number) {
  await advanceConversation(change.db, { id: room.id, agent_turns, last_seq, updated_at: change.now });
  const isPaused = isRoomPaused(change, { ...room, agent_turns });
  if (isPaused === isRoomPaused(change, room)) return;
  change.emit(isPaused ? "room.paused" : "room.resumed", roomEvent(room.room));
  await change.trigger(roomPauseChanged, { room: room.room, isPaused });
}
