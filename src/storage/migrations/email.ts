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
];
