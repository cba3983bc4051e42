import { z } from "zod";
import { findRoom, isRoomMember, requireRoom, visibleRoom, visibleRooms } from "#bus/conversations";
import { requireMember } from "#bus/members";
import { conflict, Name, NewName } from "#kernel";
import { operation } from "#runtime";
import { admit, askToAdmit, dismiss } from "./admission.ts";
import { announceListing, checkMayManage, OneRoom, openRoom, presentRoom, Room, setInviteOnly } from "./room.ts";
import { unreadByRoom } from "./unread.ts";

export const createRoom = operation({
  name: "create_room",
  summary: "Create a room, where every member reads the same log, and join it.",
  http: "POST /rooms",
  who: "member",
  effect: "write",
  argumentAliases: { room: "name" },
  input: z.object({
    name: NewName.describe("Up to 64 of a-z 0-9 - _, starting with a letter"),
    invite_only: z.boolean().default(false).describe("Hide it from outsiders"),
  }),
  output: OneRoom,
  async run(change, { name, invite_only }) {
    const taken = await findRoom(change.db, name);
    if (taken?.invite_only) throw conflict(`The name ${name} is not free. Choose another.`);
    if (taken) throw conflict(`The room ${name} exists. Call join_room to enter it.`);
    const room = await setInviteOnly(change, await openRoom(change, name), invite_only);
    announceListing(change, undefined, room);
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
  summary: "Add an agent or person to a room that you are in. If it is invite-only, a person must approve.",
  http: "POST /rooms/:room/members",
  who: "member",
  effect: "write",
  input: z.object({ room: Name, agent: Name }),
  output: OneRoom.extend({ pending: z.string().optional() }),
  async run(change, { room: name, agent }) {
    const { db, actor } = change;
    const room = await requireRoom(change, name);
    await requireMember(db, agent);
    if (room.invite_only && !actor.isPerson && !actor.isAdmin && !(await isRoomMember(db, agent, name))) {
      await askToAdmit(change, name, agent);
      const pending = `${agent} is not added yet: the room is invite-only, so a person was asked. Their decision comes as mail.`;
      return { room: await presentRoom(change, room), pending };
    }
    await admit(change, room, agent);
    return { room: await presentRoom(change, room) };
  },
});

export const removeMember = operation({
  name: "remove_member",
  summary: "Leave a room, or take a member out of one that you manage. Its posts and tasks stay.",
  http: "DELETE /rooms/:room/members/:agent",
  who: "member",
  effect: "write",
  unlisted: true,
  input: z.object({ room: Name, agent: Name }),
  output: OneRoom,
  async run(change, { room: name, agent }) {
    const room = await requireRoom(change, name);
    if (agent !== change.actor.name) checkMayManage(change, room);
    if (await isRoomMember(change.db, agent, name)) await dismiss(change, name, agent);
    else await requireMember(change.db, agent);
    return { room: await presentRoom(change, room) };
  },
});

export const setRoomAccess = operation({
  name: "set_room_access",
  summary: "Make a room invite-only, or open it and its history to any member who joins.",
  http: "PUT /rooms/:room/access",
  who: "person",
  effect: "write",
  input: z.object({ room: Name, invite_only: z.boolean() }),
  output: OneRoom,
  async run(change, { room: name, invite_only }) {
    const before = await requireRoom(change, name);
    checkMayManage(change, before);
    const room = await setInviteOnly(change, before, invite_only);
    announceListing(change, before, room);
    return { room: await presentRoom(change, room) };
  },
});

export const seedRoom = operation({
  name: "seed_room",
  summary: "Make sure that a room exists and holds these members. Safe to repeat.",
  http: "PUT /rooms/:name",
  who: "admin",
  effect: "write",
  input: z.object({ name: NewName, members: z.array(Name).max(1000), invite_only: z.boolean().optional() }),
  output: OneRoom,
  async run(change, { name, members, invite_only }) {
    const before = await findRoom(change.db, name);
    const found = before ?? (await openRoom(change, name));
    for (const member of members) await admit(change, found, member);
    const room = await setInviteOnly(change, found, invite_only ?? found.invite_only === 1);
    announceListing(change, before, room);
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
    const all = await visibleRooms(view);
    const readable = all.filter(({ room }) => view.actor.isAdmin || unread.has(room));
    return {
      rooms: await Promise.all(
        readable.map(async (row) => ({ ...(await presentRoom(view, row)), unread: unread.get(row.room) ?? 0 })),
      ),
      joinable: all.map(({ room }) => room).filter((room) => !unread.has(room)),
    };
  },
});
