import type { Migration } from "./migration.ts";

export const home: Migration = ({ sortedText }) => [
  `create table item_tallies (
    kind text not null,
    owner ${sortedText} not null,
    visibility text not null,
    shelf text not null,
    is_done integer not null,
    total integer not null,
    primary key (kind, owner, visibility, is_done)
  )`,
  `insert into item_tallies
    select kind, owner, visibility, shelf, case when kind = 'todo' and facet = 'done' then 1 else 0 end, count(*)
    from items where archived_at is null
    group by 1, 2, 3, 4, 5`,

  `create table activity_tallies (
    id text primary key,
    day ${sortedText} not null,
    area text not null,
    actor text not null,
    readers text not null,
    total integer not null
  )`,
  "create index activity_tallies_by_day on activity_tallies (day)",

  "create index items_by_kind_creation on items (kind, created_at) where archived_at is null",
  `create index open_todos_by_due_date on items (kind, due_date, position, id)
    where kind = 'todo' and facet != 'done' and archived_at is null`,
];
