import { expect, test } from "vitest";
import { focusQueue, periodOf, periodsFrom } from "./arranging.ts";
import { addMonths, daysAround, nameOfDay } from "./days.ts";

test("a month's grid is whole weeks from Monday, and no more of them than it needs", () => {
  const ends = (day) => [daysAround(day)[0], daysAround(day).at(-1)];
  expect(ends("2027-02-14")).toEqual(["2027-02-01", "2027-02-28"]);
  expect(ends("2026-11-30")).toEqual(["2026-10-26", "2026-12-06"]);
  expect(addMonths("2027-01-31", 1)).toBe("2027-02-01");
});

test("a day is named by its distance from today, and has a year only in another one", () => {
  const names = ["2026-12-30", "2026-12-31", "2027-01-01", "2026-03-08", "2027-03-08"];
  expect(names.map((day) => nameOfDay(day, "2026-12-31"))).toEqual([
    "Yesterday",
    "Today",
    "Tomorrow",
    "Mar 8",
    "Mar 8, 2027",
  ]);
});

test("a to-do that is dropped on a period belongs there, and none can be dropped on the past", () => {
  const [overdue, ...others] = periodsFrom("2028-02-28");
  expect(overdue).toEqual({ label: periodOf({ due_date: "2028-02-27" }, "2028-02-28") });
  for (const { label, day } of others) expect(periodOf({ due_date: day }, "2028-02-28")).toBe(label);
});

test("focus goes from overdue to due today, blocked and filed by an agent, and then to the rest", () => {
  const todos = [
    { title: "plain" },
    { title: "finished", status: "done", done: true, due_date: "2027-01-01" },
    { title: "an agent's", source: "agent" },
    { title: "next", status: "next", source: "agent" },
    { title: "blocked", status: "blocked" },
    { title: "today", due_date: "2027-01-10" },
    { title: "late", due_date: "2027-01-09", status: "blocked" },
    { title: "later still", due_date: "2027-01-02" },
  ].map((fields, position) => ({ status: "triage", due_date: null, position, ...fields }));
  const titles = focusQueue(todos, "2027-01-10").map(({ todo }) => todo.title);
  expect(titles).toEqual(["later still", "late", "today", "blocked", "an agent's", "next", "plain"]);
});
