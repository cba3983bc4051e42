import type { Migration } from "./migration.ts";

export const sharedVersions: Migration = () => [
  "alter table artifact_versions add column was_shared integer not null default 0",
  `update artifact_versions set was_shared = 1
    where item_id in (select id from items where visibility = 'workspace')
      and version = (select max(version) from artifact_versions as later where later.item_id = artifact_versions.item_id)`,
];
