import type { Migration } from "./migration.ts";

/** A backup leaves out every table whose name starts with `search_index`. */
const SEARCH_INDEX = {
  sqlite: [
    `create table search_index (
      id integer primary key,
      kind text not null,
      ref text not null,
      unique (ref, kind)
    )`,
    // Text arrives already cut into terms. This tokenizer splits at the spaces between them and changes nothing.
    `create virtual table search_index_terms using fts5 (
      title, body, audience, tokenize = 'ascii', content = '', contentless_delete = 1
    )`,
    // Merging less often makes indexing cheaper, and a search hardly slower.
    "insert into search_index_terms (search_index_terms, rank) values ('automerge', 12)",
  ],
  postgres: [
    `create table search_index (
      id bigint generated always as identity primary key,
      kind text not null,
      ref text not null,
      audience text[] not null,
      terms tsvector not null,
      unique (ref, kind)
    )`,
    "create index search_index_terms on search_index using gin (terms) with (gin_pending_list_limit = 128)",
  ],
};

export const coordination: Migration = ({ dialect, sortedText }) => [
  "alter table members add column presence_step_ms integer",
  "alter table tasks add column former_assignees text",
  "alter table task_history add column alert text",
  "alter table tasks add column lease_ms bigint",
  "alter table tasks add column lease_ends_at bigint",
  "create index tasks_by_lease_end on tasks (lease_ends_at) where lease_ends_at is not null",
  "create index tasks_unclaimed on tasks (room, status, number) where assignee is null",

  "create index messages_asked on messages (sender, seq) where deadline_at is not null and kind = 'request'",

  `create table reservations (
    id text primary key,
    repository text not null,
    project ${sortedText} not null,
    path ${sortedText} not null,
    holder ${sortedText} not null references members,
    is_shared integer not null,
    reason text,
    is_lapsed integer not null,
    expires_at bigint not null,
    created_at bigint not null
  )`,
  "create index reservations_by_repository on reservations (repository, expires_at)",
  "create index reservations_by_holder on reservations (holder, expires_at)",
  "create index reservations_by_end on reservations (is_lapsed, expires_at)",

  `create table reservation_waits (
    id text primary key,
    repository text not null,
    member ${sortedText} not null references members,
    project text not null,
    path text not null,
    is_shared integer not null,
    refused_by ${sortedText} not null references members,
    created_at bigint not null
  )`,
  "create index reservation_waits_by_repository on reservation_waits (repository, member)",

  ...SEARCH_INDEX[dialect],
  "create table search_index_progress (id integer primary key, value text not null)",
];
