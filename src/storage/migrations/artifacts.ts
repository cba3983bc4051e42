import type { Migration } from "./migration.ts";

export const artifacts: Migration = ({ sortedText }) => [
  `create table artifact_versions (
    item_id ${sortedText} not null references items on delete cascade,
    version integer not null,
    title text not null,
    type text not null,
    language text,
    chars integer not null,
    saved_by text not null,
    saved_at bigint not null,
    content text not null,
    primary key (item_id, version)
  )`,

  `create table artifact_shares (
    item_id ${sortedText} primary key references items on delete cascade,
    slug text not null unique,
    password_hash text
  )`,

  `create table artifact_states (
    item_id ${sortedText} primary key references items on delete cascade,
    state text not null
  )`,
];
