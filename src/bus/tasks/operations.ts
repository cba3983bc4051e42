import { z } from "zod";
import { HttpUrl, Id, invalid, isoTime, Limit, Name, PageBudget } from "#kernel";
import { operation, type View } from "#runtime";
import { presentTask, presentTasks, Task, TaskStatus } from "./schema.ts";
import { requireTask, visibleTasks, WORK_ORDER } from "./store.ts";
import { requestUpdate } from "./updating.ts";

const TaskFilter = z.object({
  status: TaskStatus.optional(),
  limit: Limit,
  offset: z.int().min(0).max(1e9).default(0).describe("next_offset of the last page"),
});
const TaskPage = z.object({ tasks: z.array(Task), more: z.boolean(), next_offset: z.int().optional() });

async function taskPage(
  view: View,
  filter: z.output<typeof TaskFilter> & { assignee?: string; room?: string; message_ids?: string[] },
) {
  const { status, assignee, room, message_ids, limit, offset } = filter;
  let { query } = await visibleTasks(view);
  if (status) query = query.where("status", "=", status);
  if (assignee) query = query.where("assignee", "=", assignee);
  if (room) query = query.where("room", "=", room);
  if (message_ids) query = query.where("message_id", "in", message_ids);
  const found = await query
    .orderBy(WORK_ORDER)
    .limit(limit + 1)
    .offset(offset)
    .execute();
  const { rows, more } = new PageBudget(view.actor, limit).take(await presentTasks(view, found));
  return { tasks: rows, more, ...(more && { next_offset: offset + rows.length }) };
}

export const listMyTasks = operation({
  name: "list_my_tasks",
  summary: "List the tasks assigned to you, unfinished ones first. Report on each with update_task.",
  http: "GET /tasks/mine",
  who: "member",
  effect: "read",
  input: TaskFilter,
  output: TaskPage,
  run: (view, filter) => taskPage(view, { ...filter, assignee: view.actor.name }),
});

export const listTasks = operation({
  name: "list_tasks",
  summary: "List every task that you may see, unfinished ones first.",
  http: "GET /tasks",
  who: "member",
  effect: "read",
  unlisted: true,
  input: TaskFilter.extend({
    assignee: Name.optional(),
    room: Name.optional(),
    message_ids: z.array(Id).min(1).max(100).optional().describe("Only those that these messages made"),
  }),
  output: TaskPage,
  run: taskPage,
});

const Step = z.object({ actor: z.string(), status: TaskStatus, assignee: z.string().nullable(), at: z.string() });

export const getTask = operation({
  name: "get_task",
  summary: "Read one task with its latest 100 changes.",
  http: "GET /tasks/:id",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ id: Id }),
  output: z.object({ task: Task, history: z.array(Step) }),
  async run(view, { id }) {
    const task = await requireTask(view, id);
    const steps = await view.db
      .selectFrom("task_history")
      .selectAll()
      .where("task_id", "=", task.id)
      .orderBy("seq", "desc")
      .limit(100)
      .execute();
    const history = steps.reverse().map((step) => ({ ...step, at: isoTime(step.created_at) }));
    return { task: await presentTask(view, task), history };
  },
});

export const updateTask = operation({
  name: "update_task",
  summary:
    "Report on a task of yours: working when you start, then done or blocked with a result. A short note goes to where the task came from. assignee hands it over.",
  http: "POST /tasks/:id",
  who: "member",
  effect: "write",
  argumentAliases: { task_id: "id" },
  input: z.object({
    id: Id.describe("Task id, or a code like AB-101"),
    status: TaskStatus.optional(),
    result: z.string().max(4000).optional().describe("Up to 4000 characters"),
    link: HttpUrl.optional().describe("http(s) URL"),
    assignee: Name.optional(),
  }),
  output: z.object({ task: Task, note_posted: z.boolean(), remark: z.string().optional() }),
  async run(change, { id, ...wanted }) {
    if (Object.keys(wanted).length === 0) throw invalid("Give a status, result, link or assignee to change.");
    const outcome = await requestUpdate(change, await requireTask(change, id), wanted);
    return { ...outcome, task: await presentTask(change, outcome.task) };
  },
});
