import type { Migration } from "./migration.ts";

export const knowledge: Migration = ({ sortedText }) => {
  const item = `${sortedText} not null references items on delete cascade`;
  return [
    `create table knowledge_policies (collection_id ${item} primary key, policy text not null)`,

    // A page outlives its collection, as every item does.
    `create table knowledge_pages (
      id ${item} primary key,
      collection_id ${sortedText} not null,
      key ${sortedText} not null,
      page_kind text not null,
      words text not null,
      checked_at bigint not null,
      stale_at bigint
    )`,
    "create index knowledge_pages_by_collection on knowledge_pages (collection_id)",
    "create index knowledge_pages_by_key on knowledge_pages (key)",
    "create index knowledge_pages_by_staleness on knowledge_pages (stale_at) where stale_at is not null",

    `create table knowledge_passages (
      page_id ${item},
      number integer not null,
      place integer not null,
      replaced_by integer,
      content text,
      primary key (page_id, number)
    )`,
    `create table knowledge_citations (source_id ${item}, page_id ${item}, primary key (source_id, page_id))`,
    "create index knowledge_citations_by_page on knowledge_citations (page_id)",

    `create table knowledge_links (
      from_id ${item},
      to_id ${item},
      relation text not null,
      source_id ${sortedText} references items on delete cascade,
      primary key (from_id, to_id)
    )`,
    "create index knowledge_links_by_target on knowledge_links (to_id)",
    "create index knowledge_links_by_source on knowledge_links (source_id)",

    `create table knowledge_conflicts (
      id ${sortedText} primary key,
      collection_id ${sortedText} not null,
      page_id ${sortedText} references items on delete cascade,
      subject_id ${item},
      reason text not null,
      status text not null,
      proposed_by text not null,
      created_at bigint not null,
      recommendation text,
      draft text not null
    )`,
    "create index knowledge_conflicts_by_collection on knowledge_conflicts (collection_id, status)",
    "create index knowledge_conflicts_by_page on knowledge_conflicts (page_id)",
    "create index knowledge_conflicts_by_subject on knowledge_conflicts (subject_id, status)",
    `create table knowledge_conflict_sources (
      source_id ${item},
      conflict_id ${sortedText} not null references knowledge_conflicts on delete cascade,
      primary key (source_id, conflict_id)
    )`,
    "create index knowledge_conflict_sources_by_conflict on knowledge_conflict_sources (conflict_id)",

    `create table knowledge_readings (
      collection_id ${item},
      source_id ${item},
      version integer not null,
      digest text not null,
      primary key (collection_id, source_id)
    )`,
    "create index knowledge_readings_by_source on knowledge_readings (source_id)",

    `create table knowledge_retractions (
      collection_id ${item},
      source_id ${item},
      fingerprint text not null,
      retracted_at bigint not null,
      primary key (collection_id, source_id, fingerprint)
    )`,
    "create index knowledge_retractions_by_source on knowledge_retractions (source_id)",

    `create table knowledge_passes (
      id ${sortedText} primary key,
      seq bigint not null,
      collection_id ${item},
      started_by text not null,
      status text not null,
      error text,
      has_more integer not null,
      created_at bigint not null,
      ended_at bigint
    )`,
    "create index knowledge_passes_by_collection on knowledge_passes (collection_id, seq)",
    "create index knowledge_passes_by_end on knowledge_passes (ended_at)",
    `create table knowledge_pass_sources (
      pass_id ${sortedText} not null references knowledge_passes on delete cascade,
      number integer not null,
      source_id ${item},
      state text not null,
      outcomes text not null,
      primary key (pass_id, number)
    )`,
    "create index knowledge_pass_sources_by_source on knowledge_pass_sources (source_id)",
  ];
};
