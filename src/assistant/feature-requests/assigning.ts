// A card that was given to a member follows its task, and the task's result card is its second gate.
import { requireRoom, resumeRoom } from "#bus/conversations";
import { requireResult, resultWaiting } from "#bus/results";
import { fileReview, onDecision, tellRequester, withdrawReview } from "#bus/reviews";
import { checkAssignee, codeOf, createTask, findTask, saveTask, taskChanged } from "#bus/tasks";
import { forbidden } from "#kernel";
import { type Change, on } from "#runtime";
import type { Db } from "#storage";
import { withData } from "#workspace/items";
import { briefOf, SECOND_GATE, updateCard } from "./cards.ts";
import { type FeatureRequest, featureRequest, isUnderWay } from "./kind.ts";

export interface Builder {
  assignee: string;
  room: string;
}

export async function assign(change: Change, request: FeatureRequest, { assignee, room }: Builder) {
  await requireRoom(change, room);
  await checkAssignee(change, assignee, room);
  const handIn = `This is the approved feature request ${request.id}. When it is built, call post_result in ${room} with this task's task_id. An administrator's approval of that result ships it.`;
  const text = `${briefOf(change.settings, request)}\n\n${handIn}`.trimStart();
  const task = await createTask(change, { title: request.title, text, assignee, room });
  return { id: task.id, code: codeOf(task), assignee };
}

/** A task cannot be cancelled, so it is closed with the reason. */
export async function closeTask(change: Change, { data }: FeatureRequest, reason: string): Promise<void> {
  const task = data.task && (await findTask(change.db, data.task.id));
  if (task && task.status !== "done")
    await saveTask(change, task, { status: "done", result: `${reason}\n\n${task.result ?? ""}`.trimEnd() });
}

export async function judgeWork(change: Change, request: FeatureRequest, isApproved: boolean): Promise<void> {
  await updateCard(change, request, { status: isApproved ? "shipped" : "approved" });
  if (isApproved) return closeTask(change, request, "Shipped.");
  const task = request.data.task && (await findTask(change.db, request.data.task.id));
  if (task?.status === "done") await saveTask(change, task, { status: "open" });
}

/** For work that was handed in without a result card, which would have told its author. */
export async function tellBuilder(change: Change, { title, data }: FeatureRequest, note: string | undefined) {
  const task = data.task && (await findTask(change.db, data.task.id));
  if (!task?.assignee) return;
  const text = `Requested changes to ${codeOf(task)}: "${title}"`;
  await tellRequester(change, task.assignee, { about: task.id, text, note });
}

async function requestOfTask(db: Db, taskId: string | null) {
  if (taskId === null) return undefined;
  const board = db.selectFrom("items").selectAll().where("shelf", "=", featureRequest.name);
  const row = await board.where("key", "=", taskId).executeTakeFirst();
  return row && withData(featureRequest, row);
}

const ADMINS_ONLY = "This result is for a feature request, on which only an administrator can decide.";

export const assignment = [
  on(resultWaiting, async (change, waiting) => {
    const { id, task_id, version } = waiting.result;
    const request = await requestOfTask(change.db, task_id);
    const isUndone = version > 1;
    if (!request || (isUndone ? request.data.result_id !== id : !isUnderWay(request))) return;
    if (isUndone && !change.actor.isAdmin) throw forbidden(ADMINS_ONLY);
    waiting.isForAdmins = true;
    await withdrawReview(change, SECOND_GATE, request.id);
    await updateCard(change, request, { status: "ready", result_id: id });
  }),

  onDecision("result", async (change, { subject, room }, { decision }) => {
    if (room !== null) return;
    const result = await requireResult(change, subject);
    const request = await requestOfTask(change.db, result.task_id);
    if (!request) return;
    if (!change.actor.isAdmin) throw forbidden(ADMINS_ONLY);
    await resumeRoom(change, result.room);
    if (request.data.result_id === subject && isUnderWay(request))
      await judgeWork(change, request, decision === "approve");
  }),

  // People and hosted agents finish a task without posting a card.
  on(taskChanged, async (change, { before, task }) => {
    const isDone = task.status === "done";
    if (!before || task.room === null || (!isDone && before.status !== "done")) return;
    const request = await requestOfTask(change.db, task.id);
    if (!request || !isUnderWay(request) || (request.data.status === "ready" && request.data.result_id)) return;
    await updateCard(change, request, { status: isDone ? "ready" : "approved", result_id: null });
    if (!isDone) return;
    await fileReview(change, {
      ...{ kind: SECOND_GATE, subject: request.id, title: request.title, requested_by: task.assignee ?? undefined },
      detail: [`${codeOf(task)} is done.`, task.result, task.link].filter(Boolean).join("\n\n"),
      choices: [
        { decision: "approve", label: "Ship" },
        { decision: "changes", label: "Request changes", takes_note: true },
      ],
    });
  }),
];
