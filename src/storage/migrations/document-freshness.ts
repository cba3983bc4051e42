import type { Migration } from "./migration.ts";

export const documentFreshness: Migration = () => ["alter table oauth_clients add column fresh_until bigint"];
