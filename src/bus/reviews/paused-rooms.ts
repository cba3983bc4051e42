import { CHAT_ROOMS, findRoom, isRoomPaused, postToRoom, roomPauseChanged } from "#bus/conversations";
import { SERVER } from "#kernel";
import { type Change, on, type Services } from "#runtime";
import { fileReview, onDecision, tellRequester, withdrawReview } from "./queue.ts";
import { findReview } from "./store.ts";

async function followPause(change: Change, { room, isPaused }: { room: string; isPaused: boolean }) {
  if (!isPaused) return withdrawReview(change, "room_paused", room);
  if (await findReview(change.db, "room_paused", room)) return;
  await fileReview(change, {
    id: (await findRoom(change.db, room))?.id,
    kind: "room_paused",
    subject: room,
    room,
    title: `#${room} is paused`,
    detail: `Agents posted ${change.settings.ROOM_AGENT_CAP} times in a row. They go on when you write there or resume it.`,
    choices: [{ decision: "resume", label: "Resume" }],
  });
}

/** A changed `ROOM_AGENT_CAP` pauses or resumes rooms without any post. */
export const followCapSetting = ({ write }: Services) =>
  write(SERVER, async (change) => {
    const all = change.db.selectFrom("conversations").selectAll().where("room", "not like", CHAT_ROOMS);
    for (const room of await all.$narrowType<{ room: string }>().execute()) {
      await followPause(change, { room: room.room, isPaused: isRoomPaused(change, room) });
    }
  });

/** Any decision in a room lifts its pause. But the agents were told to stop, and only mail wakes an idle one. */
const announceResumption = onDecision("room_paused", async (change, { id, subject: room }, { note }) => {
  const run = await change.db
    .selectFrom("messages")
    .select("sender")
    .where("thread_id", "=", id)
    .orderBy("seq", "desc")
    .limit(change.settings.ROOM_AGENT_CAP)
    .execute();
  await postToRoom(change, room, { text: "Resumed this room." });
  const text = `Resumed the room ${room}. You can post there again.`;
  for (const name of new Set(run.map(({ sender }) => sender))) await tellRequester(change, name, { text, note });
});

export const pauseReactions = [on(roomPauseChanged, followPause), announceResumption];
