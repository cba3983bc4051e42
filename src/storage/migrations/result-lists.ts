import type { Migration } from "./migration.ts";

export const resultLists: Migration = () => [
  "create index results_by_author on results (author, status, created_at)",
  "create index results_by_task on results (task_id, created_at) where task_id is not null",
  "create index results_by_plan on results (plan_id, created_at) where plan_id is not null",
];
