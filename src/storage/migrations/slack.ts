import type { Migration } from "./migration.ts";

export const slack: Migration = ({ sortedText }) => [
  `create table slack_events (id ${sortedText} primary key, created_at bigint not null)`,
  "create index slack_events_by_age on slack_events (created_at)",
];
