import { z } from "zod";
import { codeOf, TaskStatus } from "#bus/tasks";
import type { View } from "#runtime";
import { ItemShape, type Listed, presentItems } from "#workspace/items";
import { today } from "#workspace/preferences";
import { TodoData } from "./kind.ts";

export const Day = z.iso.date("must be a day of the calendar, as YYYY-MM-DD");

export const Todo = ItemShape.extend({
  ...TodoData.shape,
  done: z.boolean(),
  overdue: z.boolean().describe("Not done, and due before today in the workspace's time zone"),
  task: z
    .object({
      id: z.string(),
      code: z.string(),
      status: TaskStatus,
      creator: z.string(),
      result: z.string().nullable(),
      link: z.string().nullable(),
    })
    .nullable()
    .describe("While it is assigned"),
});
type Todo = z.input<typeof Todo>;

export async function presentTodos(view: View, items: readonly Listed<TodoData>[]): Promise<Todo[]> {
  const assigned = items.filter(({ data }) => data.assignee !== null).map(({ id }) => id);
  const ofAssigned = view.db.selectFrom("tasks").selectAll().where("todo_id", "in", assigned);
  const tasks = assigned.length > 0 ? await ofAssigned.execute() : [];
  const day = await today(view);
  return (await presentItems(view, items)).map((shown) => {
    const task = tasks.find(({ todo_id }) => todo_id === shown.id);
    const done = shown.status === "done";
    return {
      ...shown,
      done,
      overdue: !done && shown.due_date !== null && shown.due_date < day,
      task: task ? { ...task, code: codeOf(task) } : null,
      untrusted: shown.untrusted || (task?.result_by ?? view.actor.name) !== view.actor.name,
    };
  });
}

export const presentTodo = async (view: View, item: Listed<TodoData>) => (await presentTodos(view, [item]))[0] as Todo;
