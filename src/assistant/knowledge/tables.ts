import type { Flag } from "#storage";
import type { Reason } from "./boundary.ts";
import type { Link } from "./kind.ts";

export interface ConflictRow {
  id: string;
  collection_id: string;
  /** Null for a page that is yet to be made. */
  page_id: string | null;
  /** Its page, or else its collection. Whoever may read that may read this. */
  subject_id: string;
  reason: Reason;
  /** `suspended`: it rests on a source that those readers may not read for now, or its subject is in the trash. */
  status: "open" | "suspended" | "accepted" | "kept";
  proposed_by: string;
  created_at: number;
  /** JSON, as is `draft`. */
  recommendation: string | null;
  draft: string;
}

export const PASS_STATUSES = ["running", "done", "failed", "stopped"] as const;

export interface PassRow {
  /** That of its run. */
  id: string;
  seq: number;
  collection_id: string;
  started_by: string;
  status: (typeof PASS_STATUSES)[number];
  error: string | null;
  /** More sources had changed than it read. */
  has_more: Flag;
  created_at: number;
  ended_at: number | null;
}

export const SOURCE_STATES = ["waiting", "read", "partly_read", "unchanged", "skipped", "unparsed", "refused"] as const;
export type SourceState = (typeof SOURCE_STATES)[number];

/** The model gave nothing for it, so the next pass tries again. */
export const FAILED_STATES: readonly SourceState[] = ["unparsed", "refused"];

declare module "#storage" {
  interface Tables {
    knowledge_policies: { collection_id: string; policy: string };
    knowledge_pages: {
      id: string;
      collection_id: string;
      key: string;
      page_kind: string;
      /** Those of its heading, by which a pass finds it. */
      words: string;
      /** When a source last bore it out, or a person read it. */
      checked_at: number;
      /** Null once it is stale, or if it never will be. */
      stale_at: number | null;
    };
    knowledge_passages: {
      page_id: string;
      number: number;
      place: number;
      replaced_by: number | null;
      /** JSON. Null once one of its sources has been destroyed. */
      content: string | null;
    };
    /** The pages that have a passage which rests on a source. */
    knowledge_citations: { source_id: string; page_id: string };
    knowledge_links: { from_id: string; to_id: string; relation: Link["relation"]; source_id: string | null };
    knowledge_conflicts: ConflictRow;
    knowledge_conflict_sources: { source_id: string; conflict_id: string };
    /** What a source was when a pass last read it. */
    knowledge_readings: { collection_id: string; source_id: string; version: number; digest: string };
    /** The claims that a source made once, and no longer did when a pass last read it. */
    knowledge_retractions: { collection_id: string; source_id: string; fingerprint: string; retracted_at: number };
    knowledge_passes: PassRow;
    /** A pass's checklist. `outcomes` is JSON, and holds ids and no text. */
    knowledge_pass_sources: {
      pass_id: string;
      number: number;
      source_id: string;
      state: SourceState;
      outcomes: string;
    };
  }
}
