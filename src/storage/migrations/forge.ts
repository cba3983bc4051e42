import type { Migration } from "./migration.ts";

export const forge: Migration = ({ sortedText }) => [
  `create table function_versions (
    name ${sortedText} not null,
    version integer not null,
    description text not null,
    input_schema text not null,
    sealed_source text not null,
    calls_out integer not null,
    request text,
    restored_from integer,
    is_current integer not null,
    saved_by text not null,
    saved_at bigint not null,
    primary key (name, version)
  )`,
  "create index current_functions on function_versions (is_current, name)",

  `create table function_drafts (
    id text primary key,
    request text not null,
    sealed_draft text not null,
    created_at bigint not null
  )`,

  `create table security_findings (
    key ${sortedText} primary key,
    severity text not null,
    status text not null,
    title text not null,
    detail text not null,
    remedy text not null,
    page text,
    note text,
    feature_request_id text,
    decided_by text,
    found_at bigint not null,
    changed_at bigint not null
  )`,
];
