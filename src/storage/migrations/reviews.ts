import type { Migration } from "./migration.ts";

export const reviews: Migration = ({ seqKey, sortedText }) => [
  `create table passwords (member ${sortedText} primary key references members, hash text not null)`,

  `create table password_links (
    hash text primary key,
    member ${sortedText} not null references members,
    expires_at bigint not null
  )`,

  `create table sessions (
    hash text primary key,
    member ${sortedText} not null references members,
    expires_at bigint not null
  )`,

  `create table reviews (
    id text primary key,
    seq bigint not null,
    kind text not null,
    subject text not null,
    title text not null,
    detail text,
    room ${sortedText},
    person ${sortedText} references members,
    requested_by text not null,
    version integer not null,
    choices text not null,
    payload text,
    created_at bigint not null,
    unique (kind, subject)
  )`,
  "create index reviews_by_age on reviews (seq)",

  `create table decisions (
    seq ${seqKey},
    review_id text not null,
    kind text not null,
    decision text not null,
    version integer not null,
    note text,
    decided_by ${sortedText} not null references members,
    created_at bigint not null
  )`,
  "create index decisions_by_review on decisions (review_id, seq)",

  `create table plans (
    id text primary key,
    seq bigint not null,
    room ${sortedText} not null,
    author ${sortedText} not null references members,
    title text not null,
    summary text not null,
    status text not null,
    version integer not null,
    steps text not null,
    edited_by text,
    created_at bigint not null,
    updated_at bigint not null
  )`,
  "create index plans_by_room on plans (room, seq)",

  `create table results (
    id text primary key,
    room ${sortedText} not null,
    author ${sortedText} not null references members,
    kind text not null,
    payload text not null,
    note text,
    task_id text references tasks,
    plan_id text references plans,
    status text not null,
    version integer not null,
    created_at bigint not null
  )`,
];
