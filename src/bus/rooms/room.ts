import { z } from "zod";
import { insertConversation, isRoomPaused, membersOf, type RoomRow, roomEvent } from "#bus/conversations";
import { reclaimFromOutsiders } from "#bus/tasks";
import { type Actor, forbidden, newId } from "#kernel";
import { type Change, EVERYONE, type View } from "#runtime";

export const Room = z.object({
  name: z.string(),
  thread_id: z.string(),
  members: z.array(z.string()),
  paused: z.boolean(),
  invite_only: z.literal(true).optional(),
  may_manage: z.literal(true).optional().describe("You can remove its members and set who may join"),
});
export const OneRoom = z.object({ room: Room });

const mayManage = (actor: Actor, room: RoomRow) => actor.isAdmin || (actor.isPerson && actor.name === room.created_by);

export function checkMayManage({ actor }: View, room: RoomRow): void {
  if (!mayManage(actor, room))
    throw forbidden(`Only an administrator or the person who made #${room.room} can do that, in the web app.`);
}

export const presentRoom = async (view: View, room: RoomRow): Promise<z.input<typeof Room>> => ({
  name: room.room,
  thread_id: room.id,
  members: await membersOf(view.db, room.room),
  paused: isRoomPaused(view, room),
  ...(room.invite_only === 1 && { invite_only: true }),
  ...(mayManage(view.actor, room) && { may_manage: true }),
});

export async function openRoom({ db, actor, now, emit }: Change, name: string): Promise<RoomRow> {
  const last_seq = emit("room.created", roomEvent(name));
  const room = { id: newId("thr"), room: name, subject: null, created_by: actor.name, peer: null, agent_turns: 0 };
  const row = { ...room, last_seq, created_at: now, updated_at: now };
  await insertConversation(db, row);
  return { ...row, invite_only: 0 };
}

/** Tells everyone's pages that the rooms which they could join have changed. It names none, as the log outlasts that. */
export function announceListing({ emit }: Change, before: RoomRow | undefined, after: RoomRow): void {
  const isListed = (room?: RoomRow) => room?.invite_only === 0;
  if (isListed(before) !== isListed(after)) emit("room.listing_changed", { subject: "rooms", audience: [EVERYONE] });
}

export async function setInviteOnly(change: Change, room: RoomRow, isInviteOnly: boolean): Promise<RoomRow> {
  const { db, emit } = change;
  const invite_only = isInviteOnly ? 1 : 0;
  if (invite_only === room.invite_only) return room;
  await db.updateTable("conversations").set({ invite_only }).where("id", "=", room.id).execute();
  emit(isInviteOnly ? "room.restricted" : "room.opened", roomEvent(room.room));
  if (isInviteOnly) await reclaimFromOutsiders(change, room.room);
  return { ...room, invite_only };
}
