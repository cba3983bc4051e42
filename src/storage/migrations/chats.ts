import type { Migration } from "./migration.ts";

export const chats: Migration = ({ sortedText }) => [
  `create table chats (
    thread_id text primary key references conversations,
    agent text not null,
    item_id text,
    collections text not null
  )`,
  "alter table room_members add column read_seq bigint",

  `create table answer_ratings (
    message_id text not null references messages (id),
    member ${sortedText} not null,
    rating text not null,
    seq bigint not null,
    primary key (message_id, member)
  )`,
  "create index answer_ratings_by_seq on answer_ratings (seq)",
];
