import type { Migration } from "./migration.ts";

export const grants: Migration = () => [
  `create table pairing_codes (
    hash text primary key,
    agent text not null references members (name),
    expires_at bigint not null
  )`,

  `create table agent_vias (
    agent text primary key references members (name),
    via text not null references members (name)
  )`,
  "create index agent_vias_by_via on agent_vias (via)",

  `create table oauth_clients (
    id text primary key,
    kind text not null,
    name text,
    redirect_uris text not null,
    agents text not null,
    jwks_uri text,
    signing_alg text,
    is_public integer not null,
    updated_at bigint not null
  )`,

  `create table oauth_grants (
    id text primary key,
    agent text not null references members (name),
    client_id text not null,
    redirect_uri text not null,
    resource text not null,
    code_challenge text not null,
    refreshed_at bigint,
    expires_at bigint not null,
    created_at bigint not null
  )`,

  `create table oauth_tokens (
    hash text primary key,
    grant_id text not null references oauth_grants (id) on delete cascade,
    kind text not null,
    used_at bigint,
    expires_at bigint not null
  )`,
  "create index oauth_tokens_by_grant on oauth_tokens (grant_id)",
  "create index oauth_tokens_by_expiry on oauth_tokens (expires_at)",

  "create table oauth_assertions (hash text primary key, expires_at bigint not null)",
];
