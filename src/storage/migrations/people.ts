import type { Migration } from "./migration.ts";

export const people: Migration = ({ sortedText }) => [
  "alter table members add column display_name text",
  "alter table conversations add column invite_only integer not null default 0",
  "alter table password_links add column created_by text",

  `create table invites (
    id ${sortedText} primary key,
    hash text not null unique,
    label text not null,
    enabled integer not null,
    max_uses integer,
    uses integer not null,
    expires_at bigint,
    created_by ${sortedText} not null references members,
    created_at bigint not null
  )`,
];
