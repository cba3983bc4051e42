import type { Output } from "../api/client.ts";
import { addDays } from "./days.ts";

export type Todo = Output<"GET /todos">["todos"][number];
export type Lane = Todo["status"];

/** What a drop or a menu asks for. */
export interface Move {
  status?: Lane;
  due_date?: string | null;
  assignee?: string | null;
  beside?: { side: "before" | "after"; todo: Pick<Todo, "id" | "position"> };
}

/** Smaller than any gap that the server leaves between two positions. */
const NUDGE = 5e-7;

/** As it will be once the server has made the move. */
export function moved(todo: Todo, move: Move): Todo {
  const { beside, status = todo.status, due_date = todo.due_date, assignee = todo.assignee } = move;
  const position = beside ? beside.todo.position + (beside.side === "before" ? -NUDGE : NUDGE) : todo.position;
  return { ...todo, status, done: status === "done", due_date, assignee, position };
}

type Order = (a: Todo, b: Todo) => number;
const byPosition: Order = (a, b) => a.position - b.position;
const byDue: Order = (a, b) => (a.due_date ?? "never").localeCompare(b.due_date ?? "never") || byPosition(a, b);

export type Sort = "position" | "due";

/** Those that are done stay last, as the server sent them. */
export const sorted = (todos: Todo[], sort: Sort) => [
  ...todos.filter(({ done }) => !done).sort(sort === "due" ? byDue : byPosition),
  ...todos.filter(({ done }) => done),
];

const WEEK_DAYS = 7;

/** The columns of the Time view. `day` is what a drop there sets, and Overdue has none. */
export const periodsFrom = (today: string): { label: string; day?: string | null }[] => [
  { label: "Overdue" },
  { label: "Today", day: today },
  { label: "This week", day: addDays(today, 1) },
  { label: "Later", day: addDays(today, WEEK_DAYS + 1) },
  { label: "No date", day: null },
];

export function periodOf({ due_date }: Pick<Todo, "due_date">, today: string): string {
  if (due_date === null) return "No date";
  if (due_date <= today) return due_date === today ? "Today" : "Overdue";
  return due_date <= addDays(today, WEEK_DAYS) ? "This week" : "Later";
}

/** Why a to-do deserves a look, the most pressing first. */
const REASONS: [string, (todo: Todo, today: string) => boolean][] = [
  ["Overdue", (todo, today) => periodOf(todo, today) === "Overdue"],
  ["Due today", ({ due_date }, today) => due_date === today],
  ["Blocked", ({ status }) => status === "blocked"],
  ["Filed by an agent", ({ status, source }) => status === "triage" && source === "agent"],
  ["Under way", ({ status }) => status === "doing"],
  ["Up next", ({ status }) => status === "next"],
  ["To triage", () => true],
];

export function focusQueue(todos: Todo[], today: string) {
  const open = sorted(todos, "due").filter(({ done }) => !done);
  const reasonFor = (todo: Todo) => REASONS.find(([, holds]) => holds(todo, today))?.[0];
  return REASONS.flatMap(([reason]) =>
    open.filter((todo) => reasonFor(todo) === reason).map((todo) => ({ todo, reason })),
  );
}
