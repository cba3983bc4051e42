import type { Migration } from "./migration.ts";

export const tableForms: Migration = ({ sortedText, seqKey }) => [
  `create table table_forms (
    id ${sortedText} primary key,
    table_id ${sortedText} not null references items on delete cascade,
    owner ${sortedText} not null references members,
    token text not null unique,
    title text not null,
    fields text not null,
    hourly_cap integer not null,
    is_open integer not null,
    submissions bigint not null,
    created_at bigint not null
  )`,
  "create index table_forms_by_table on table_forms (table_id)",

  `create table form_submissions (
    seq ${seqKey},
    form_id ${sortedText} not null references table_forms on delete cascade,
    created_at bigint not null
  )`,
  "create index form_submissions_by_form on form_submissions (form_id, created_at)",
];
