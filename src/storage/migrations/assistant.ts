import type { Migration } from "./migration.ts";

export const assistant: Migration = ({ sortedText }) => [
  `create table hosted_agents (
    name ${sortedText} primary key references members,
    owner text,
    instructions text not null,
    tools text,
    collections text not null,
    max_steps integer not null,
    max_cost_usd double precision not null,
    version integer not null,
    updated_at bigint not null
  )`,

  `create table prompts (
    name ${sortedText} primary key,
    title text not null,
    text text,
    is_enabled integer not null,
    updated_by text not null,
    updated_at bigint not null
  )`,

  // The long columns come last, so that SQLite reads none of them for a list.
  `create table runs (
    id text primary key,
    seq bigint not null,
    key text unique,
    "trigger" text not null,
    subject text,
    agent text not null,
    member text not null,
    thread_id text,
    room text,
    message_id text,
    task_id text,
    answer_id text,
    status text not null,
    reason text,
    waiting_for text,
    claim integer not null,
    steps integer not null,
    input_tokens bigint not null,
    output_tokens bigint not null,
    cost_usd double precision not null,
    depth integer not null,
    untrusted integer not null,
    created_at bigint not null,
    ended_at bigint,
    error text,
    text text not null,
    spec text not null
  )`,
  "create index runs_by_seq on runs (seq)",
  ...["member", "agent"].map((column) => `create index runs_by_${column} on runs (${column}, seq)`),
  ...["thread_id", "room", "subject", "task_id", "waiting_for"].map(
    (column) => `create index runs_by_${column} on runs (${column}, seq) where ${column} is not null`,
  ),
  "create index runs_by_end on runs (ended_at)",

  `create table run_steps (
    run_id text not null references runs on delete cascade,
    number integer not null,
    kind text not null,
    name text not null,
    state text not null,
    sent_id text,
    input_tokens integer not null,
    output_tokens integer not null,
    cost_usd double precision not null,
    ms integer not null,
    created_at bigint not null,
    input text not null,
    output text not null,
    exact text,
    primary key (run_id, number)
  )`,
  "create index run_steps_by_sent on run_steps (sent_id) where sent_id is not null",

  `create table model_usage (
    day ${sortedText} not null,
    agent text not null,
    model text not null,
    context text not null,
    member text not null,
    calls bigint not null,
    unpriced_calls bigint not null,
    input_tokens bigint not null,
    output_tokens bigint not null,
    cost_usd double precision not null,
    primary key (day, agent, model, context, member)
  )`,

  `create table budgets (
    scope ${sortedText} primary key,
    max_cost_usd double precision,
    max_tokens bigint,
    month text,
    raises integer not null,
    was_reported integer not null
  )`,
];
