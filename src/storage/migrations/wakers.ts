import type { Migration } from "./migration.ts";

export const wakers: Migration = ({ sortedText }) => [
  `create table wakers (
    id text primary key,
    member ${sortedText} not null references members,
    kind text not null,
    origin text not null,
    options text not null,
    held_until bigint,
    expires_at bigint,
    updated_at bigint not null
  )`,
  "create index wakers_by_member on wakers (member)",

  // A wake outlives its waker, as a line in the list of recent deliveries.
  `create table wakes (
    id text primary key,
    seq bigint not null,
    waker_id text not null,
    waker_kind text not null,
    member ${sortedText} not null references members,
    topic text not null,
    sender text not null,
    message_id text,
    task_id text,
    task_news text,
    review_id text,
    state text not null,
    attempts integer not null,
    due_at bigint,
    ref text,
    polls integer not null,
    progress_lines integer not null,
    error text,
    depth integer not null,
    untrusted integer not null,
    created_at bigint not null
  )`,
  "create index wakes_due on wakes (waker_id, due_at, seq) where due_at is not null",
  "create index wakes_by_message on wakes (message_id) where message_id is not null",
  "create index wakes_by_age on wakes (created_at, seq)",

  "create table waker_calls (quota text not null, called_at bigint not null)",
  "create index waker_calls_by_quota on waker_calls (quota, called_at)",
];
