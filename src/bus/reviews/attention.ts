import { directSent, findRoom, messageClosed, requireMessage, roomPauseChanged } from "#bus/conversations";
import { acknowledge, answer } from "#bus/mail";
import { findMember } from "#bus/members";
import { findTask, requestUpdate, taskChanged } from "#bus/tasks";
import { invalid, preview } from "#kernel";
import { on } from "#runtime";
import { fileReview, onDecision, withdrawReview } from "./queue.ts";
import { findReview } from "./store.ts";

const pausedRooms = on(roomPauseChanged, async (change, { room, isPaused }) => {
  if (!isPaused) return withdrawReview(change, "room_paused", room);
  await fileReview(change, {
    id: (await findRoom(change.db, room))?.id,
    kind: "room_paused",
    subject: room,
    room,
    title: `#${room} is paused`,
    detail: `Agents posted ${change.settings.ROOM_AGENT_CAP} times in a row. They go on when you write there or resume it.`,
    // Any decision in a room resumes it, so this kind has nothing more to carry out.
    choices: [{ decision: "resume", label: "Resume" }],
  });
});

const tasksForPeople = [
  on(taskChanged, async (change, { before, task }) => {
    const { id, assignee, title, text, room } = task;
    const isOutdated = before?.assignee !== assignee || before.title !== title || before.text !== text;
    if (before && (isOutdated || task.status === "done")) await withdrawReview(change, "task", id);
    if (assignee === null || task.status === "done" || (await findMember(change.db, assignee))?.type !== "person")
      return;
    if (await findReview(change.db, "task", id)) return;
    const choices = [{ decision: "done", label: "Mark done" }];
    await fileReview(change, { id, kind: "task", subject: id, title, detail: text, room, person: assignee, choices });
  }),
  onDecision("task", async (change, { subject }, { note }) => {
    const task = await findTask(change.db, subject);
    if (task) await requestUpdate(change, task, { status: "done", ...(note && { result: note }) });
  }),
];

const requestsToPeople = [
  on(directSent, async (change, { message: { id, kind, text }, recipient }) => {
    if (kind !== "request" || recipient.type !== "person") return;
    const title = preview(text, 120);
    const choices = [
      { decision: "reply", label: "Reply", takes_note: true },
      { decision: "ack", label: "Dismiss" },
    ];
    const detail = text === title ? null : text;
    await fileReview(change, { id, kind: "request", subject: id, title, detail, person: recipient.name, choices });
  }),
  on(messageClosed, async (change, { id, kind }) => {
    if (kind === "request") await withdrawReview(change, "request", id);
  }),
  onDecision("request", async (change, { subject }, { decision, note }) => {
    const { message, thread } = await requireMessage(change, subject);
    if (decision === "ack") return acknowledge(change, message);
    if (!note) throw invalid("Write the reply as the note.");
    return answer(change, message, thread, note);
  }),
];

/** What calls for a person without anyone asking for an approval. */
export const attentionReactions = [pausedRooms, ...tasksForPeople, ...requestsToPeople];
