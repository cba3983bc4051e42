import type { Toolset } from "#kernel";
import type { BusEvent } from "#runtime";
import type { Db } from "#storage";

export type Happening = Pick<BusEvent, "type" | "subject">;

/** One thing that can be found, as it is now. */
export interface Document {
  /** Names it within its source, and is the hit's `id`. */
  ref: string;
  /** A match here counts for more than one in the body. */
  title: string;
  /** Shown instead of the title, and not searched. */
  label?: string;
  body: string;
  /** The topics of those who may read it, as for an event. */
  audience: readonly string[];
  updatedAt: number;
  /** Where a reader finds it. */
  place?: { room?: string | undefined; thread_id?: string; seq?: number; code?: string; parent_id?: string };
}

/** A kind of thing that `search` finds. `app.ts` lists them; a new one is indexed from its existing rows by itself. */
export interface SearchSource {
  /** The hit's `type`. */
  kind: string;
  /** Only members with this toolset find it. Defaults to `bus`. */
  toolset?: Toolset;
  /** Indexed for an operation of its own. `search` leaves it out. */
  unlisted?: boolean;
  /** The refs whose text or audience these events may have changed, or which they removed. */
  changedBy(events: readonly Happening[], db: Db): string[] | Promise<string[]>;
  /** A page of every ref, in order, for building the index from nothing. The first page is after "". */
  refsAfter(db: Db, after: string, limit: number): Promise<string[]>;
  /** Whoever is asking. What no longer exists is left out, and so leaves the index. `refs` is never empty. */
  load(db: Db, refs: readonly string[]): Promise<Document[]>;
}

export const subjectsOf =
  (...types: string[]) =>
  (events: readonly Happening[]) =>
    events.filter(({ type }) => types.includes(type)).map(({ subject }) => subject);
