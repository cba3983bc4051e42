import { codeOf, isOpenToRoom, type TaskRow, taskChanging } from "#bus/tasks";
import { conflict, SERVER } from "#kernel";
import { on, type View } from "#runtime";

/** Undefined unless the caller last lost this task to a lapsed lease. Then: who has had it since, if anyone. */
async function lapseOfCaller({ db, actor }: View, task: TaskRow) {
  if (task.assignee === actor.name || !task.former_assignees?.split(",").includes(actor.name)) return undefined;
  const history = await db
    .selectFrom("task_history")
    .selectAll()
    .where("task_id", "=", task.id)
    .orderBy("seq")
    .execute();
  const [loss, ...later] = history.slice(history.findLastIndex((step) => step.assignee === actor.name) + 1);
  if (loss?.actor !== SERVER.name) return undefined;
  return { successor: later.findLast((step) => step.assignee !== null)?.assignee };
}

/** Work that was done in silence is not thrown away, unless someone else has taken the task up. */
const lateUpdate = on(taskChanging, async (change, { task, wanted, patch, remarks, entitled }) => {
  const { actor } = change;
  const isClaim = wanted.lease_ms !== undefined;
  const lapse = actor.isPerson || isClaim ? undefined : await lapseOfCaller(change, task);
  if (!lapse) return;

  const isDirection = wanted.assignee !== undefined || wanted.status === "open";
  if (lapse.successor) {
    if (isDirection && actor.name === task.creator) return;
    throw conflict(
      `Your lease on ${codeOf(task)} lapsed, and ${lapse.successor} has taken it since. Nothing was changed. Stop work on it, and tell them what you have.`,
    );
  }
  entitled.add(actor.name);
  if (isDirection || task.status !== "open") return;
  patch.assignee = actor.name;
  patch.status ??= "working";
  remarks.push("Your lease had lapsed, but nobody else had claimed the task, so it is yours again.");
});

/** Setting a claimed task to `open` gives it back, and a task that is `working` always has someone at work on it. */
const takingAndLeaving = on(taskChanging, ({ actor }, { task, wanted, patch }) => {
  if (wanted.assignee !== undefined || patch.assignee !== undefined || !isOpenToRoom(task)) return;
  if (patch.status === "open" && task.lease_ms !== null) Object.assign(patch, { assignee: null, lease_ms: null });
  if (patch.status === "working" && task.assignee === null) patch.assignee = actor.name;
});

export const updateRules = [lateUpdate, takingAndLeaving];
