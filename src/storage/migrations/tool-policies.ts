import type { Migration } from "./migration.ts";

export const toolPolicies: Migration = () => [
  "create table tool_policies (tool text primary key, policy text not null)",
  `create table tool_verdicts (
    fingerprint text primary key,
    is_allowed integer not null,
    note text,
    decided_by text not null,
    created_at bigint not null
  )`,
];
