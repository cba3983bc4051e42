import { actorIn, type RunRow, runEnded, updateRun } from "#assistant/runs";
import {
  closeMessage,
  findConversation,
  findMessage,
  isChat,
  isOpen,
  isRoomMember,
  type MessageRow,
  postToRoom,
  sendDirect,
  sendNotice,
  updateMessage,
} from "#bus/conversations";
import { answer } from "#bus/mail";
import { findMember } from "#bus/members";
import { type Change, on } from "#runtime";
import { reportOnTask } from "./tasks.ts";

/** In the commit that ends the run, so an answer is neither lost nor given twice. */
export const delivery = on(runEnded, async (ending, run) => {
  const agent = await findMember(ending.db, run.agent);
  // Chats deliver their own answers.
  if (!agent || isChat(run.room)) return;
  const change = { ...ending, actor: actorIn(run, agent) };
  const asked = run.message_id === null ? undefined : await findMessage(change.db, run.message_id);
  const given = await (run.room === null ? mail(change, run, asked) : post(change, run, run.room));
  if (given) {
    await updateMessage(change.db, given, {
      external_ref: run.id,
      error: run.reason && `The run gave no answer (${run.reason})`,
    });
    await updateRun(change.db, run.id, { answer_id: given.id });
  }
  await reportOnTask(change, run);
});

/** A paused room still gets the answer that it asked for. Names in it make no tasks, so it can start no loop. */
async function post(change: Change, run: RunRow, room: string) {
  if (run.status === "stopped" || !(await isRoomMember(change.db, run.agent, room))) return undefined;
  return postToRoom(change, room, { text: run.error ?? run.text, evenIfPaused: true });
}

async function mail(change: Change, run: RunRow, asked: MessageRow | undefined) {
  const { db, settings } = change;
  // Whoever started a run outside any conversation hears of its end, but not of a later reply's.
  if (!asked && run.trigger !== "reply") return undefined;
  const thread = asked && (await findConversation(db, asked.thread_id));

  if (asked && thread && isOpen(asked)) {
    if (run.error !== null) {
      await closeMessage(change, asked, "acked");
      return sendNotice(change, asked, { kind: "error", text: run.error, wakes: run.status !== "stopped" });
    }
    if (asked.kind === "request" || thread.agent_turns < settings.MAX_HOPS)
      return (await answer(change, asked, thread, run.text)).message;
    await closeMessage(change, asked, "acked");
  }
  // The message has had its reply, or expired while the run waited for a review.
  const to = await findMember(
    db,
    asked && (await findMember(db, asked.sender))?.type !== "hosted" ? asked.sender : run.member,
  );
  if (!to || run.status === "stopped") return undefined;
  const isTheirs = to.name === asked?.sender;
  return sendDirect(change, {
    to,
    thread: isTheirs ? thread : undefined,
    kind: run.error === null ? "note" : "error",
    text: run.error ?? run.text,
  });
}
