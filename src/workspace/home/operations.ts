import { z } from "zod";
import { operation } from "#runtime";
import { artifact } from "#workspace/artifacts";
import { file } from "#workspace/files";
import type { Kind } from "#workspace/items";
import { Todo, todo } from "#workspace/todos";
import { activityTallies } from "./activity-tallies.ts";
import { lastDays, TREND_DAYS } from "./days.ts";
import { itemTallies, sumOf } from "./item-tallies.ts";
import { countOverdue, nextTodos } from "./open-todos.ts";

const TODOS_SHOWN = 6;

export const Incomplete = z.boolean().describe("A long log is still being counted. Call again for the rest");

export const getHome = operation({
  name: "get_home",
  summary: "Read the figures of the Home page: counts of items, the next to-dos, and 14 days of activity.",
  http: "GET /home",
  who: "member",
  effect: "read",
  toolset: "workspace",
  unlisted: true,
  input: z.object({}),
  output: z.object({
    today: z.string(),
    time_zone: z.string(),
    counts: z.object({
      open_todos: z.int(),
      overdue_todos: z.int(),
      done_todos: z.int(),
      artifacts: z.int(),
      files: z.int(),
    }),
    next_todos: z.array(Todo),
    trend: z.array(z.object({ day: z.string(), events: z.int() })).describe("Oldest first, ending with today"),
    incomplete: Incomplete,
  }),
  async run(session) {
    const span = await lastDays(session, TREND_DAYS);
    const items = await itemTallies(session, [todo, artifact, file]);
    const count = ({ name }: Kind, isDone = 0) =>
      sumOf(items.filter(({ kind, is_done }) => kind === name && is_done === isDone));
    const { tallies, incomplete } = await activityTallies(session, span);
    return {
      today: span.today,
      time_zone: span.timeZone,
      counts: {
        open_todos: count(todo),
        overdue_todos: await countOverdue(session, span.today),
        done_todos: count(todo, 1),
        artifacts: count(artifact),
        files: count(file),
      },
      next_todos: await nextTodos(session, TODOS_SHOWN),
      trend: span.days.map(({ date }) => ({ day: date, events: sumOf(tallies.filter(({ day }) => day === date)) })),
      incomplete,
    };
  },
});
