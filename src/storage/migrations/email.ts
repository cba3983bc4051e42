import type { Migration } from "./migration.ts";

export const email: Migration = ({ sortedText }) => [
  `create table inbound_keys (
    hash ${sortedText} primary key,
    item_id ${sortedText} not null unique references items on delete cascade
  )`,
  `create table inbound_reads (
    item_id ${sortedText} not null references items on delete cascade,
    member ${sortedText} not null references members,
    primary key (item_id, member)
  )`,

  `create table emails (
    id ${sortedText} primary key,
    purpose text not null,
    sender ${sortedText} not null,
    recipients text not null,
    subject text not null,
    content text,
    fingerprint text not null,
    status text not null,
    detail text,
    provider_id text,
    attempts integer not null,
    in_doubt_with text,
    due_at bigint,
    expires_at bigint not null,
    created_at bigint not null
  )`,
  "create index emails_by_sender on emails (sender, created_at)",
  "create index emails_by_creation on emails (created_at)",

  `create table mail_allowances (
    id ${sortedText} primary key,
    key text not null,
    spent_at bigint not null
  )`,
  "create index mail_allowances_by_key on mail_allowances (key, spent_at)",

  `create table email_addresses (
    member ${sortedText} primary key references members,
    address text not null unique
  )`,
  `create table mailed_links (
    hash ${sortedText} primary key,
    member ${sortedText} not null references members,
    purpose text not null,
    address text not null,
    expires_at bigint not null
  )`,
  "alter table invites add column email text",
];
