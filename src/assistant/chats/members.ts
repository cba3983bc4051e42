import { z } from "zod";
import { endRun, liveRuns } from "#assistant/runs";
import { CHAT_ROOMS, isRoomMember } from "#bus/conversations";
import { memberRevoked, requireMember } from "#bus/members";
import { conflict, forbidden, Id, invalid, Name } from "#kernel";
import { type Change, on, operation } from "#runtime";
import { common, presentChat, ShownChat } from "./schema.ts";
import { announce, type Chat, checkMayManage, isTeamThread, requireChat, requireOwnChat } from "./store.ts";

/** Whoever is invited finds the chat unread. */
export const seat = ({ db }: Change, room: string, member: string, read_seq = 0) =>
  db.insertInto("room_members").values({ room, member, seen_ranges: "[]", read_seq }).execute();

const runsIn = ({ db }: Change, { id }: Chat) => liveRuns(db).where("thread_id", "=", id).execute();

/** Its answers may quote its owner's private items, so nobody else decides who reads them. */
export async function invite(change: Change, chat: Chat, name: string): Promise<void> {
  const { db, actor } = change;
  if (!actor.isPerson || actor.name !== chat.created_by)
    throw forbidden(`Only ${chat.created_by} can add people to this chat, in the web app.`);
  if ((await requireMember(db, name)).type !== "person")
    throw invalid(`${name} is an agent, and a team thread is for people. Use a room to work with agents.`);
  if (await isRoomMember(db, name, chat.room)) return;
  // That run may have read private items, and would now share what it makes of them with the workspace.
  if (!(await isTeamThread(change, chat)) && (await runsIn(change, chat)).length > 0)
    throw conflict(`${chat.agent} is still answering in private. Wait for the answer or stop it, then add ${name}.`);
  await seat(change, chat.room, name);
  announce(change, "joined", chat.room, [name]);
}

export async function stopRuns(change: Change, chat: Chat, error: string, member?: string): Promise<void> {
  for (const run of await runsIn(change, chat)) {
    if (run.member === (member ?? run.member)) await endRun(change, run, { reason: "stopped", error });
  }
}

export const addChatMember = operation({
  ...common,
  name: "add_chat_member",
  summary: "Add a person to a chat of yours, which makes it a team thread. They can read all that was written in it.",
  http: "POST /chats/:id/members",
  who: "person",
  effect: "write",
  input: z.object({ id: Id, name: Name }),
  output: ShownChat,
  async run(change, { id, name }) {
    const chat = await requireOwnChat(change, id);
    await invite(change, chat, name);
    return presentChat(change, chat);
  },
});

export const removeChatMember = operation({
  ...common,
  name: "remove_chat_member",
  summary: "Leave a team thread, or take someone out of one that you started. Their messages stay.",
  http: "DELETE /chats/:id/members/:name",
  who: "person",
  effect: "write",
  input: z.object({ id: Id, name: Name }),
  output: ShownChat,
  async run(change, { id, name }) {
    const chat = await requireChat(change, id);
    if (name !== change.actor.name) checkMayManage(change, chat);
    if (name === chat.created_by) throw invalid(`${name} started this chat, and stays in it. Delete the chat instead.`);
    await requireMember(change.db, name);
    if (await isRoomMember(change.db, name, chat.room)) {
      await stopRuns(change, chat, `${name} left the chat.`, name);
      await change.db.deleteFrom("room_members").where("member", "=", name).where("room", "=", chat.room).execute();
      announce(change, "left", chat.room, [name]);
    }
    return presentChat(change, chat);
  },
});

/** Whoever gets the name next does not get the chats. */
export const leavesWhenRevoked = on(memberRevoked, async ({ db }, { name }) => {
  await db.deleteFrom("room_members").where("member", "=", name).where("room", "like", CHAT_ROOMS).execute();
});
