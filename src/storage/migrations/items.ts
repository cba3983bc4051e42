import type { Migration } from "./migration.ts";

export const items: Migration = ({ sortedText }) => [
  // `body` comes last, so that SQLite reads none of it for a list.
  `create table items (
    id ${sortedText} primary key,
    kind text not null,
    title text not null,
    folded_title ${sortedText} not null,
    owner ${sortedText} not null references members,
    visibility text not null,
    shelf text not null,
    version integer not null,
    seq bigint not null,
    facet text,
    position double precision,
    due_date ${sortedText},
    key ${sortedText},
    chars integer not null,
    has_others_text integer not null,
    updated_by text not null,
    created_at bigint not null,
    updated_at bigint not null,
    archived_at bigint,
    data text not null,
    body text not null
  )`,
  // Each order twice: by shelf for members, and by kind for administrators.
  ...["shelf", "kind"].flatMap((group) => [
    `create index items_by_${group}_change on items (${group}, seq) where archived_at is null`,
    `create index items_by_${group}_title on items (${group}, folded_title, id) where archived_at is null`,
    `create index items_by_${group}_position on items (${group}, position, id) where archived_at is null`,
    `create index items_by_${group}_in_trash on items (${group}, seq) where archived_at is not null`,
  ]),
  "create index items_by_owner on items (owner, kind, seq)",
  "create unique index items_by_key on items (owner, kind, key) where key is not null and archived_at is null",

  `create table collection_items (
    collection_id ${sortedText} not null references items on delete cascade,
    item_id ${sortedText} not null references items on delete cascade,
    seq bigint not null,
    added_by text not null,
    added_at bigint not null,
    primary key (collection_id, item_id)
  )`,
  "create index collection_items_by_item on collection_items (item_id)",
];
