import { sql } from "kysely";
import { z } from "zod";
import { Name } from "#kernel";
import { operation } from "#runtime";
import { ItemRef, LISTED_COLUMNS, Listing, matchingItems, Page, pageOfItems, requireItem } from "#workspace/items";
import { today } from "#workspace/preferences";
import { Lane, todo } from "./kind.ts";
import { Day, presentTodo, presentTodos, Todo } from "./schema.ts";

const READS = { who: "member", effect: "read", toolset: "workspace" } as const;
const REST_PAGE_ROWS = 100;

/** Those not done tie at 0, and are left to the order that follows. */
const DONE_LAST = sql`case when facet = 'done' then ${sql.lit(Number.MAX_SAFE_INTEGER)} - seq else 0 end`;

export const getTodo = operation({
  ...READS,
  name: "get_todo",
  summary: "Read one to-do, with its task if it is assigned.",
  http: "GET /todos/:id",
  unlisted: true,
  input: z.object({ id: ItemRef }),
  output: Todo,
  run: async (view, { id }) => presentTodo(view, await requireItem(view, todo, id)),
});

export const listTodos = operation({
  ...READS,
  name: "list_todos",
  summary: "List to-dos, yours and shared ones. today is the date in the workspace's time zone.",
  http: "GET /todos",
  input: z.object({
    status: z
      .enum(["open", ...Lane.options])
      .optional()
      .describe("A lane, or open for all but done"),
    assignee: Name.optional(),
    due_by: z
      .union([Day, z.literal("today")], "must be today, or a day as YYYY-MM-DD")
      .optional()
      .describe("Only those due on or before this day: YYYY-MM-DD, or today"),
    sort: z.enum(["position", "due"]).default("position").describe("position (the default) or due"),
    done_last: z.boolean().default(false).describe("Put those that are done at the end, latest change first"),
    ...Listing,
  }),
  output: z.object({ todos: z.array(Todo), today: z.string(), ...Page }),
  async run(session, { status, assignee, due_by, sort, done_last, ...listing }) {
    const day = await today(session);
    let { query } = await matchingItems(session, [todo], listing);
    if (status) query = status === "open" ? query.where("facet", "!=", "done") : query.where("facet", "=", status);
    if (due_by) query = query.where("due_date", "<=", due_by === "today" ? day : due_by);
    if (assignee) {
      const theirs = session.db.selectFrom("tasks").select("todo_id").where("assignee", "=", assignee);
      query = query.where("items.id", "in", theirs);
    }
    if (done_last) query = query.orderBy(DONE_LAST);
    if (sort === "due") query = query.orderBy("due_date", (order) => order.asc().nullsLast());

    const ordered = query.select(LISTED_COLUMNS).orderBy("position").orderBy("id");
    const { rows, ...page } = await pageOfItems(
      session,
      todo,
      ordered,
      { ...listing, restLimit: REST_PAGE_ROWS },
      presentTodos,
    );
    return { todos: rows, today: day, ...page };
  },
});
