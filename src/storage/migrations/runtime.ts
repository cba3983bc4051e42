import type { Migration } from "./migration.ts";

export const runtime: Migration = ({ seqKey }) => [
  "create table sequence (id integer primary key, value bigint not null)",
  "insert into sequence values (1, 0)",

  "create table server_state (name text primary key, value text not null)",

  `create table events (
    seq ${seqKey},
    type text not null,
    subject text not null,
    actor text not null,
    audience text not null,
    data text,
    depth integer not null,
    untrusted integer not null,
    created_at bigint not null
  )`,

  `create table jobs (
    id text primary key,
    kind text not null,
    key text unique,
    lane text not null,
    payload text not null,
    run_at bigint,
    attempts integer not null,
    last_error text,
    depth integer not null,
    untrusted integer not null,
    created_at bigint not null
  )`,
  "create index jobs_due on jobs (run_at) where run_at is not null",

  `create table idempotency_keys (
    member text not null,
    operation text not null,
    key text not null,
    record text not null,
    created_at bigint not null,
    primary key (member, operation, key)
  )`,
  "create index idempotency_keys_by_age on idempotency_keys (created_at)",

  "create table lockouts (key text primary key, failures integer not null, ends_at bigint not null)",
];
