import { z } from "zod";
import { defineKind, type Item } from "#workspace/items";

export const Lane = z.enum(["triage", "next", "doing", "blocked", "done"]);
export type Lane = z.output<typeof Lane>;

export const TodoData = z.object({
  notes: z.string(),
  /** Its lane. Whether it is done is read from this, and not stored. */
  status: Lane,
  due_date: z.string().nullable(),
  assignee: z.string().nullable(),
  position: z.number(),
  /** Who filed it: a script, an agent, or with null a person in the web app. */
  source: z.enum(["api", "agent"]).nullable(),
  completed_at: z.string().nullable(),
});
export type TodoData = z.output<typeof TodoData>;
export type TodoItem = Item<TodoData>;

export const todo = defineKind({
  name: "todo",
  noun: "to-do",
  idPrefix: "tdo",
  data: TodoData,
  indexed: ({ status, position, due_date }) => ({ facet: status, position, due_date }),
  render({ data: { status, due_date, assignee, notes } }) {
    const facts = [status, due_date && `due ${due_date}`, assignee && `assigned to ${assignee}`].filter(Boolean);
    return `[${status === "done" ? "x" : " "}] ${facts.join(", ")}\n${notes}`.trim();
  },
});
