import { sql } from "kysely";
import type { View } from "#runtime";
import { LISTED_COLUMNS, visibleItems, withData } from "#workspace/items";
import { presentTodos, todo } from "#workspace/todos";

/** The condition is spelled as in `open_todos_by_due_date`, so that finished to-dos are never read. */
const openTodos = (view: View) =>
  visibleItems(view, [todo], { isNarrowed: true }).where(
    sql<boolean>`kind = 'todo' and facet != 'done' and archived_at is null`,
  );

/** The soonest due first, then the undated ones in their manual order. */
export async function nextTodos(view: View, limit: number) {
  const rows = await openTodos(view)
    .select(LISTED_COLUMNS)
    .orderBy("due_date", (order) => order.asc().nullsLast())
    .orderBy("position")
    .orderBy("id")
    .limit(limit)
    .execute();
  return presentTodos(
    view,
    rows.map((row) => withData(todo, row)),
  );
}

export async function countOverdue(view: View, today: string): Promise<number> {
  const overdue = openTodos(view).where("due_date", "<", today);
  return (await overdue.select(view.db.fn.countAll<number>().as("total")).executeTakeFirstOrThrow()).total;
}
