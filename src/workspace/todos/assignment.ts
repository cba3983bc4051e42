// An assigned to-do has a task. Each side reacts to a change of the other, and stops as soon as the two agree.
import { findMember, memberRevoked, requireMember } from "#bus/members";
import {
  codeOf,
  createTask,
  postStatusNote,
  saveTask,
  type TaskPatch,
  type TaskRow,
  taskChanged,
  taskChanging,
  vetUpdate,
} from "#bus/tasks";
import { conflict, forbidden } from "#kernel";
import { type Change, on } from "#runtime";
import type { Db } from "#storage";
import { findItem, itemDestroying, itemSaved, saveItem } from "#workspace/items";
import { type TodoItem, todo } from "./kind.ts";
import { inLane, laneAfterHandover, laneFollowing, STATUS_OF_LANE } from "./lanes.ts";

/** A task cannot be cancelled, so one that is no longer wanted is closed, with this at the head of its result. */
const WITHDRAWN = "Withdrawn: its to-do was unassigned or deleted.";

const isAssigned = ({ archived_at, data }: TodoItem) => archived_at === null && data.assignee !== null;
const todoOf = (db: Db, { todo_id }: TaskRow) => (todo_id === null ? undefined : findItem(db, todo, todo_id));
const taskOf = (db: Db, { id }: TodoItem) =>
  db.selectFrom("tasks").selectAll().where("todo_id", "=", id).executeTakeFirst();

const wording = ({ title, data }: TodoItem) => ({ title, text: data.notes || null });
const newsTo = (task: TaskRow, wanted: TaskPatch): TaskPatch =>
  Object.fromEntries(Object.entries(wanted).filter(([field, value]) => value !== task[field as keyof TaskPatch]));
const isEmpty = (patch: TaskPatch) => Object.keys(patch).length === 0;

function checkMayUseBus({ actor }: Change) {
  if (actor.toolsets.includes("bus")) return;
  throw forbidden(
    `An assigned to-do is a task, which needs the bus toolset. ${actor.name} lacks it: ask an administrator for it.`,
  );
}

/** Any member may edit a shared to-do, which must not let one agent finish, reword or take away another's task. */
function checkMayDirect({ actor }: Change, item: TodoItem, task: TaskRow) {
  const entitled = new Set([task.assignee, task.creator, item.owner]);
  if (actor.isPerson || actor.isAdmin || task.assignee === null || entitled.has(actor.name)) return;
  throw forbidden(
    `This to-do is the task ${codeOf(task)}, which only a person or ${[...entitled].join(" or ")} can change. Ask one of them.`,
  );
}

const unassign = (change: Change, item: TodoItem) =>
  saveItem(change, todo, item, { data: { assignee: null, status: laneAfterHandover(item.data.status, null) } });

async function openTask(change: Change, item: TodoItem) {
  checkMayUseBus(change);
  const { assignee, status } = item.data;
  await createTask(change, {
    ...wording(item),
    assignee,
    status: STATUS_OF_LANE[status],
    room: null,
    todo_id: item.id,
  });
}

/** Under every rule of `update_task`. */
async function directTask(change: Change, item: TodoItem, before: TaskRow) {
  const { assignee, status } = item.data;
  const wanted = newsTo(before, { ...wording(item), assignee, status: STATUS_OF_LANE[status] });
  if (isEmpty(wanted)) return;
  checkMayUseBus(change);
  checkMayDirect(change, item, before);

  const { patch } = await vetUpdate(change, before, wanted, new Set([change.actor.name]));
  if (before.assignee === null) {
    const result = before.result?.replace(WITHDRAWN, "").trimStart() || null;
    await saveTask(change, before, { ...patch, result, creator: change.actor.name });
    return;
  }
  const task = await saveTask(change, before, patch);
  if (patch.status || patch.assignee) await postStatusNote(change, before, task);
}

/** Work that was finished stays on record as it was. */
async function withdrawTask(change: Change, item: TodoItem, task: TaskRow) {
  const result = `${WITHDRAWN}\n\n${task.result ?? ""}`.trimEnd();
  const closing: TaskPatch =
    task.status === "done"
      ? { assignee: task.assignee && item.data.assignee }
      : { assignee: null, status: "done", result };
  const patch = newsTo(task, { ...wording(item), ...closing });
  if (isEmpty(patch)) return;
  checkMayDirect(change, item, task);
  await saveTask(change, task, patch);
}

const taskFollows = on(itemSaved, async (change, saved) => {
  if (saved.item.kind !== todo.name) return;
  const [before, item] = [saved.before as TodoItem | undefined, saved.item as TodoItem];
  const { assignee, status } = item.data;

  if (isAssigned(item) && assignee !== null && status !== "done") {
    // Each of these saves the to-do again, which comes back here.
    if ((await findMember(change.db, assignee))?.revoked_at) return void (await unassign(change, item));
    // Its assignee was told to stop when it went into the trash.
    if (before?.archived_at && status === "doing") {
      return void (await saveItem(change, todo, item, { data: { status: "next" } }));
    }
  }

  let task = await taskOf(change.db, item);
  if (!task) return isAssigned(item) ? openTask(change, item) : undefined;
  // Whoever assigned it can read the task, and must not go on reading the to-do there.
  if (before?.visibility === "workspace" && item.visibility === "private" && task.creator !== item.owner) {
    task = await saveTask(change, task, { creator: item.owner });
  }
  await (isAssigned(item) ? directTask : withdrawTask)(change, item, task);
});

const todoFollows = on(taskChanged, async (change, { before, task }) => {
  if (task.assignee === null || (before?.status === task.status && before.assignee === task.assignee)) return;
  const item = await todoOf(change.db, task);
  if (!item || !isAssigned(item)) return;
  const lane = laneFollowing(item.data.status, task.status);
  if (lane === item.data.status && task.assignee === item.data.assignee) return;
  await saveItem(change, todo, item, { data: { assignee: task.assignee, ...inLane(lane, change.now, item.data) } });
});

const guardTask = on(taskChanging, async ({ db }, { task, patch }) => {
  if (task.todo_id === null) return;
  const item = await todoOf(db, task);
  if (!item || !isAssigned(item)) {
    throw conflict(`The to-do of ${codeOf(task)} was unassigned or deleted, so it cannot change. Stop work on it.`);
  }
  // Reopened for a member who is gone, it would be withdrawn at once.
  if (patch.status && !patch.assignee && task.assignee) await requireMember(db, task.assignee);
});

export const assignment = [
  taskFollows,
  todoFollows,
  guardTask,
  on(itemDestroying, async (change, { id }) => {
    const item = await findItem(change.db, todo, id);
    const task = item && (await taskOf(change.db, item));
    if (task) await withdrawTask(change, item, task);
  }),
  on(memberRevoked, async (change, { name }) => {
    const unfinished = change.db
      .selectFrom("tasks")
      .selectAll()
      .where("assignee", "=", name)
      .where("status", "!=", "done");
    for (const task of await unfinished.where("todo_id", "is not", null).execute()) {
      const item = await todoOf(change.db, task);
      if (item) await unassign(change, item);
    }
  }),
];
