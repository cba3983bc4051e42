import type { Migration } from "./migration.ts";

export const files: Migration = ({ dialect, sortedText }) => [
  `create table blobs (
    id ${sortedText} primary key,
    item_id ${sortedText} references items on delete set null,
    mime_type text not null,
    size bigint not null,
    sha256 text not null,
    is_image integer not null,
    expires_at bigint
  )`,
  "create index blobs_by_item on blobs (item_id)",
  "create index blobs_by_expiry on blobs (expires_at) where expires_at is not null",

  `create table file_uploads (
    id ${sortedText} primary key,
    owner ${sortedText} not null references members,
    token_hash text not null unique,
    details text not null,
    blob_id ${sortedText} references blobs on delete set null,
    expires_at bigint not null
  )`,

  `create table passages (
    id ${sortedText} primary key,
    item_id ${sortedText} not null references items on delete cascade,
    page integer,
    text text not null
  )`,
  "create index passages_by_item on passages (item_id, id)",

  `create table passage_vectors (
    passage_id ${sortedText} primary key references passages on delete cascade,
    model text not null,
    vector ${dialect === "postgres" ? "bytea" : "blob"} not null
  )`,
];
