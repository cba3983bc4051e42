import type { Migration } from "./migration.ts";

export const todos: Migration = ({ sortedText }) => [
  // No foreign key: a task's record outlives a to-do that is destroyed.
  `alter table tasks add column todo_id ${sortedText}`,
  "create unique index tasks_by_todo on tasks (todo_id) where todo_id is not null",
];
