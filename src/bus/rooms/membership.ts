import { z } from "zod";
import {
  findRoom,
  insertConversation,
  isRoomMember,
  isRoomPaused,
  type RoomRow,
  requireRoom,
  roomEvent,
  visibleRoom,
} from "#bus/conversations";
import { requireMember } from "#bus/members";
import { conflict, Name, NewName, newId } from "#kernel";
import { type Change, memberTopic, operation, type View } from "#runtime";
import { unreadByRoom } from "./unread.ts";

const Room = z.object({ name: z.string(), thread_id: z.string(), members: z.array(z.string()), paused: z.boolean() });
const OneRoom = z.object({ room: Room });

async function presentRoom(view: View, room: RoomRow) {
  const members = await view.db
    .selectFrom("room_members")
    .innerJoin("members", "members.name", "member")
    .select("name")
    .where("room", "=", room.room)
    .where("revoked_at", "is", null)
    .orderBy("name")
    .execute();
  return {
    name: room.room,
    thread_id: room.id,
    members: members.map(({ name }) => name),
    paused: isRoomPaused(view, room),
  };
}

async function openRoom({ db, actor, now, emit }: Change, name: string): Promise<RoomRow> {
  const last_seq = emit("room.created", roomEvent(name));
  const room = { id: newId("thr"), room: name, subject: null, created_by: actor.name, peer: null, agent_turns: 0 };
  const row = { ...room, last_seq, created_at: now, updated_at: now };
  await insertConversation(db, row);
  return row;
}

function membershipEvent(room: string, member: string) {
  const { subject, audience } = roomEvent(room);
  return { subject, audience: [...audience, memberTopic(member)], data: { room, member } };
}

/** A newcomer can read what came before, but none of it counts as unread. */
export async function admit({ db, emit }: Change, room: RoomRow, member: string): Promise<void> {
  if (await isRoomMember(db, member, room.room)) return;
  await requireMember(db, member);
  await db
    .insertInto("room_members")
    .values({ room: room.room, member, seen_ranges: `[[0,${room.last_seq}]]` })
    .execute();
  emit("room.joined", membershipEvent(room.room, member));
}

export const createRoom = operation({
  name: "create_room",
  summary: "Create a room, where every member reads the same log, and join it.",
  http: "POST /rooms",
  who: "member",
  effect: "write",
  argumentAliases: { room: "name" },
  input: z.object({ name: NewName.describe("Up to 64 of a-z 0-9 - _, starting with a letter") }),
  output: OneRoom,
  async run(change, { name }) {
    if (await findRoom(change.db, name)) throw conflict(`The room ${name} exists. Call join_room to enter it.`);
    const room = await openRoom(change, name);
    await admit(change, room, change.actor.name);
    return { room: await presentRoom(change, room) };
  },
});

export const joinRoom = operation({
  name: "join_room",
  summary: "Join an existing room, so that you can read it and post in it.",
  http: "POST /rooms/:room/join",
  who: "member",
  effect: "write",
  argumentAliases: { name: "room" },
  input: z.object({ room: Name }),
  output: OneRoom,
  async run(change, { room: name }) {
    const room = await visibleRoom(change, name);
    await admit(change, room, change.actor.name);
    return { room: await presentRoom(change, room) };
  },
});

export const addMember = operation({
  name: "add_member",
  summary: "Add an agent or person to a room that you are in.",
  http: "POST /rooms/:room/members",
  who: "member",
  effect: "write",
  input: z.object({ room: Name, agent: Name }),
  output: OneRoom,
  async run(change, { room: name, agent }) {
    const room = await requireRoom(change, name);
    await requireMember(change.db, agent);
    await admit(change, room, agent);
    return { room: await presentRoom(change, room) };
  },
});

export const removeMember = operation({
  name: "remove_member",
  summary: "Take a member out of a room. Its posts and tasks stay.",
  http: "DELETE /rooms/:room/members/:agent",
  who: "admin",
  effect: "write",
  input: z.object({ room: Name, agent: Name }),
  output: OneRoom,
  async run(change, { room: name, agent }) {
    const room = await requireRoom(change, name);
    if (await isRoomMember(change.db, agent, name)) {
      await change.db.deleteFrom("room_members").where("room", "=", name).where("member", "=", agent).execute();
      change.emit("room.left", membershipEvent(name, agent));
    } else await requireMember(change.db, agent);
    return { room: await presentRoom(change, room) };
  },
});

export const seedRoom = operation({
  name: "seed_room",
  summary: "Make sure that a room exists and holds these members. Safe to repeat.",
  http: "PUT /rooms/:name",
  who: "admin",
  effect: "write",
  input: z.object({ name: NewName, members: z.array(Name).max(1000) }),
  output: OneRoom,
  async run(change, { name, members }) {
    const room = (await findRoom(change.db, name)) ?? (await openRoom(change, name));
    for (const member of members) await admit(change, room, member);
    return { room: await presentRoom(change, room) };
  },
});

export const listRooms = operation({
  name: "list_rooms",
  summary:
    "List your rooms, with their members, unread posts and whether they are paused, and the rooms you could join.",
  http: "GET /rooms",
  who: "member",
  effect: "read",
  input: z.object({}),
  output: z.object({ rooms: z.array(Room.extend({ unread: z.int() })), joinable: z.array(z.string()) }),
  async run(view) {
    const unread = await unreadByRoom(view);
    const all = await view.db
      .selectFrom("conversations")
      .selectAll()
      .where("room", "is not", null)
      .$narrowType<{ room: string }>()
      .orderBy("room")
      .execute();
    const readable = all.filter(({ room }) => view.actor.isAdmin || unread.has(room));
    return {
      rooms: await Promise.all(
        readable.map(async (row) => ({ ...(await presentRoom(view, row)), unread: unread.get(row.room) ?? 0 })),
      ),
      joinable: all.map(({ room }) => room).filter((room) => !unread.has(room)),
    };
  },
});
