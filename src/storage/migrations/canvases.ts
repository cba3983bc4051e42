import type { Migration } from "./migration.ts";

export const canvases: Migration = ({ sortedText }) => [
  // `state` comes last, so that SQLite reads none of it for a canvas's text.
  `create table canvas_elements (
    item_id ${sortedText} not null references items on delete cascade,
    id ${sortedText} not null,
    version integer not null,
    chars integer not null,
    outline text,
    state text,
    primary key (item_id, id)
  )`,
  "create index canvas_elements_by_version on canvas_elements (item_id, version, chars)",
];
