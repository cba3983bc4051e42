import type { Migration } from "./migration.ts";

export const outsideTools: Migration = ({ sortedText }) => [
  `create table secrets (
    name ${sortedText} primary key,
    description text not null,
    hosts text not null,
    visibility text not null,
    owner text not null,
    sealed text not null,
    updated_at bigint not null,
    read_at bigint
  )`,

  `create table http_tools (
    name ${sortedText} primary key,
    description text not null,
    input_schema text not null,
    sealed_request text not null,
    updated_by text not null,
    updated_at bigint not null
  )`,

  `create table mcp_servers (
    label ${sortedText} primary key,
    host text not null,
    sealed_address text not null,
    policy text not null,
    error text,
    listed_at bigint not null,
    tools_hash text not null,
    tools text not null
  )`,

  `create table guardrails (
    name ${sortedText} primary key,
    title text not null,
    instructions text,
    action text not null,
    screens_untrusted integer not null,
    screens_chat integer not null,
    is_enabled integer not null
  )`,
  "create index blocked_runs on runs (thread_id) where reason = 'blocked'",
];
