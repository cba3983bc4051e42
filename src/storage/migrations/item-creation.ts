import type { Migration } from "./migration.ts";

export const itemCreation: Migration = () => [
  // `created_at > 0` always holds. It keeps the index from queries that do not say so: SQLite would choose it for an
  // administrator's list of all kinds, and then sort every item.
  "drop index items_by_kind_creation",
  "create index items_by_kind_creation on items (kind, created_at) where archived_at is null and created_at > 0",
];
