import { leaseLapsed, returnToRoom } from "#bus/claims";
import { findMember } from "#bus/members";
import { findPlan } from "#bus/plans";
import { fileReview, onDecision, tellRequester, withdrawReview } from "#bus/reviews";
import { codeOf, findTask, isOpenToRoom, type TaskRow, taskChanged } from "#bus/tasks";
import { HOUR, MINUTE, plural } from "#kernel";
import { type Change, job, on, type View } from "#runtime";

const patienceMs = ({ settings }: View) => settings.STALL_MINUTES * MINUTE;

/** Not a backlog that nobody has claimed yet, nor a mention that was never taken up: those would bury the rest. */
function isExpectedToMove({ status, assignee, message_id, lease_ms }: TaskRow): boolean {
  if (status !== "open") return status !== "done";
  return lease_ms !== null || (assignee !== null && message_id === null);
}

function watch(change: Change, task: TaskRow, from = change.now) {
  if (patienceMs(change) === 0 || !isExpectedToMove(task)) return;
  change.schedule(checkForStall, task.id, { at: from + patienceMs(change), key: task.id });
}

/** When it last changed or became free to move. Now, if it still waits for a blocker or a person. */
async function stillSince({ db, now }: View, task: TaskRow): Promise<number> {
  const blockers = await db
    .selectFrom("task_dependencies")
    .innerJoin("tasks", "tasks.id", "blocker_id")
    .select(["status", "updated_at"])
    .where("task_id", "=", task.id)
    .execute();
  const plan = task.plan_id === null ? undefined : await findPlan(db, task.plan_id);
  const assignee = task.assignee === null ? undefined : await findMember(db, task.assignee);
  if (blockers.some(({ status }) => status !== "done") || plan?.status === "paused" || assignee?.paused_at) return now;
  return Math.max(task.updated_at, plan?.updated_at ?? 0, ...blockers.map((blocker) => blocker.updated_at));
}

export const checkForStall = job<string>({
  kind: "tasks.check_for_stall",
  run: ({ services, actor }, id) =>
    services.write(actor, async (change) => {
      const task = await findTask(change.db, id);
      if (!task || patienceMs(change) === 0 || !isExpectedToMove(task)) return;
      const since = await stillSince(change, task);
      if (since + patienceMs(change) > change.now) return watch(change, task, since);
      await report(change, task, `${stateOf(task)} for ${spanInWords(change.now - since)}.`);
    }),
});

const spanInWords = (ms: number) =>
  ms < 2 * HOUR ? plural(Math.round(ms / MINUTE), "minute") : plural(Math.round(ms / HOUR), "hour");

function stateOf({ status, assignee }: TaskRow): string {
  if (assignee === null)
    return status === "open" ? "Its lease lapsed, and nobody has claimed it" : "It has been blocked";
  if (status === "open") return `${assignee} has not started it`;
  return status === "blocked" ? `${assignee} has been blocked on it` : `${assignee} has not reported on it`;
}

async function report(change: Change, task: TaskRow, why: string) {
  const { id, title, assignee, room, result } = task;
  // A person's own tasks are in Needs you already.
  if (assignee !== null && (await findMember(change.db, assignee))?.type === "person") return;
  await fileReview(change, {
    kind: "stalled",
    subject: id,
    room,
    requested_by: assignee ?? task.creator,
    title: `${codeOf(task)} has stalled: ${title}`,
    detail: result ? `${why}\n\n${result}` : why,
    choices: [
      ...(assignee ? [{ decision: "remind", label: `Remind ${assignee}`, takes_note: true }] : []),
      ...(assignee && isOpenToRoom(task) ? [{ decision: "release", label: "Release" }] : []),
      { decision: "dismiss", label: "Dismiss" },
    ],
  });
}

export const stallReactions = [
  on(taskChanged, async (change, { before, task }) => {
    if (before) await withdrawReview(change, "stalled", task.id);
    watch(change, task);
  }),
  // Nobody else can claim such a task, so waiting would not help.
  on(leaseLapsed, async (change, { task, holder }) => {
    if (task.assignee !== null) await report(change, task, `${holder} went silent, and its lease lapsed.`);
  }),
  onDecision("stalled", async (change, { subject }, { decision, note }) => {
    const task = await findTask(change.db, subject);
    if (!task?.assignee) return;
    if (decision === "release") await returnToRoom(change, task);
    if (decision !== "remind") return;
    const text = `${codeOf(task)} has not moved. Go on with it, or say with update_task where it stands.`;
    await tellRequester(change, task.assignee, { about: task.id, text, note });
    watch(change, task);
  }),
];
