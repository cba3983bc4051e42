import type { Migration } from "./migration.ts";

export const workerJobs: Migration = ({ sortedText }) => [
  `create table workers (
    name ${sortedText} primary key,
    capability text not null,
    key_hash text not null unique,
    program text,
    is_sandboxed integer,
    last_seen_at bigint,
    created_at bigint not null
  )`,

  `create table worker_jobs (
    id text primary key,
    seq bigint not null unique,
    owner text not null,
    via text not null,
    depth integer not null,
    untrusted integer not null,
    operation text not null,
    work_order text not null,
    input_id text not null,
    input_name text not null,
    output_details text not null,
    output_id text,
    status text not null,
    attempts integer not null,
    worker text,
    lease text unique,
    deadline bigint,
    timeline text not null,
    created_at bigint not null,
    ended_at bigint
  )`,
  "create index worker_jobs_by_owner on worker_jobs (owner, seq)",
  "create index worker_jobs_by_status on worker_jobs (status, seq)",
  "create index worker_jobs_by_end on worker_jobs (ended_at)",
];
