import type { Migration } from "./migration.ts";

// In each table the long columns come last, so that SQLite reads none of them for a list.
export const evals: Migration = ({ sortedText }) => [
  `create table eval_suites (
    id text primary key,
    name_key ${sortedText} not null unique,
    updated_at bigint not null,
    settings text not null
  )`,

  `create table eval_cases (
    id text primary key,
    suite_id text not null references eval_suites on delete cascade,
    place integer not null,
    definition text not null
  )`,
  "create index eval_cases_by_suite on eval_cases (suite_id, place)",

  `create table eval_results (
    run_id text not null references runs on delete cascade,
    place integer not null,
    passed integer,
    baseline_passed integer,
    score double precision,
    cost_usd double precision,
    ms bigint,
    error text,
    findings text,
    definition text not null,
    primary key (run_id, place)
  )`,

  `create table loops (
    id text primary key,
    name_key ${sortedText} not null unique,
    owner text not null,
    updated_at bigint not null,
    settings text not null
  )`,

  `create table loop_rounds (
    run_id text not null references runs on delete cascade,
    number integer not null,
    agent_run_id text not null,
    score double precision,
    cost_usd double precision not null,
    charged_usd double precision not null,
    stop_reason text,
    remarks text not null,
    candidate text not null,
    primary key (run_id, number)
  )`,
];
