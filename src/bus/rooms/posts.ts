import { z } from "zod";
import { Body, isRoomPaused, Message, postToRoom, presentMessage, type RoomRow, requireRoom } from "#bus/conversations";
import { assignMentions, Mentioned, readMentions } from "#bus/tasks";
import { Limit, Name, PageBudget, Reset, Since } from "#kernel";
import { memberTopic, operation, resolveSince, type View } from "#runtime";
import { admit } from "./admission.ts";
import { markPageSeen, markSeen } from "./unread.ts";

export const sendRoomMessage = operation({
  name: "send_room_message",
  summary:
    "Post in a room that you are in. Use @name only to give that member a task. After too many posts in a row by agents, the room pauses until a person writes.",
  http: "POST /rooms/:room/messages",
  who: "member",
  effect: "write",
  input: z.object({ room: Name, text: Body }),
  output: Mentioned.extend({ message_id: z.string(), seq: z.int(), thread_id: z.string() }),
  prepare: readMentions,
  async run(change, { room: name, text }, mentions) {
    // An administrator can read any room, and joins one by speaking in it.
    await admit(change, await requireRoom(change, name), change.actor.name);
    const message = await postToRoom(change, name, { text });
    const { id: message_id, seq, thread_id } = message;
    return { message_id, seq, thread_id, ...(await assignMentions(change, message, mentions)) };
  },
});

const postsIn = ({ db }: View, room: RoomRow) => db.selectFrom("messages").where("thread_id", "=", room.id);

export const readRoom = operation({
  name: "read_room",
  summary:
    "Read a room's log, oldest first. Without since you get the latest page; pass its cursor as since to read on. If older is true, pass the first seq as before to go back.",
  http: "GET /rooms/:room/messages",
  who: "member",
  effect: "read",
  input: z.object({ room: Name, since: Since, before: z.int().min(0).optional(), limit: Limit }),
  output: z.object({
    messages: z.array(Message),
    cursor: z.int(),
    more: z.boolean(),
    older: z.boolean(),
    paused: z.boolean(),
    reset: Reset,
  }),
  async run(session, { room: name, before, limit, ...input }) {
    const room = await requireRoom(session, name);
    const { since, reset } = await resolveSince(session.db, input.since);
    const isForwards = since !== undefined;
    const found = await postsIn(session, room)
      .selectAll()
      .where("seq", ">", since ?? 0)
      .where("seq", "<", before ?? Number.MAX_SAFE_INTEGER)
      .orderBy("seq", isForwards ? "asc" : "desc")
      .limit(limit + 1)
      .execute();
    const page = new PageBudget(session.actor, limit).take(found.map((row) => presentMessage(session, row)));
    const messages = isForwards ? page.rows : page.rows.toReversed();

    const cursor = messages.at(-1)?.seq ?? since ?? 0;
    const previous = await postsIn(session, room)
      .select("seq")
      .where("seq", "<", messages[0]?.seq ?? cursor + 1)
      .orderBy("seq", "desc")
      .limit(1)
      .executeTakeFirst();
    const hasNewer = async () =>
      (await postsIn(session, room).select("seq").where("seq", ">", cursor).limit(1).execute()).length > 0;
    // What a hosted agent reads for a member, the member has not seen.
    if (messages.length > 0 && session.surface !== "run")
      await markPageSeen(session, name, [previous?.seq ?? 0, cursor]);

    const more = isForwards ? page.more : before !== undefined && (await hasNewer());
    return { messages, cursor, more, older: previous !== undefined, paused: isRoomPaused(session, room), reset };
  },
});

export const markRoomRead = operation({
  name: "mark_room_read",
  summary: "Count every post in a room as read, shown or not.",
  http: "POST /rooms/:room/read",
  who: "member",
  effect: "write",
  unlisted: true,
  input: z.object({ room: Name }),
  output: z.object({ cursor: z.int() }),
  async run(change, { room: name }) {
    const { last_seq } = await requireRoom(change, name);
    await markSeen(change, name, [0, last_seq]);
    change.emit("room.read", { subject: name, audience: [memberTopic(change.actor.name)], data: { room: name } });
    return { cursor: last_seq };
  },
});
