import type { Actor } from "./actor.ts";

export const DEFAULT_PAGE_ROWS = 20;
export const MAX_PAGE_ROWS = 100;
/** Some clients cut a longer result in the middle. */
export const PAGE_CHARS = 12_000;

/** What is left of one page. Several lists may share it. The first row always fits, however long. */
export class PageBudget {
  #rows: number;
  #chars: number;
  #isEmpty = true;

  constructor(reader: Actor, rows: number) {
    this.#rows = rows;
    this.#chars = reader.isPerson ? Number.POSITIVE_INFINITY : PAGE_CHARS;
  }

  /** The leading rows that fit. Pass one row more than the limit, and `more` is exact. */
  take<Row>(candidates: readonly Row[]): { rows: Row[]; more: boolean } {
    const rows: Row[] = [];
    for (const row of candidates) {
      const chars = JSON.stringify(row).length;
      if (this.#rows === 0 || (chars > this.#chars && !this.#isEmpty)) break;
      rows.push(row);
      this.#rows -= 1;
      this.#chars -= chars;
      this.#isEmpty = false;
    }
    return { rows, more: rows.length < candidates.length };
  }

  /** For a second list, which the row limit does not govern: as many as the characters left allow, and at least one. */
  takeBeside<Row>(candidates: readonly Row[]): { rows: Row[]; more: boolean } {
    const [rowsLeft, wasEmpty] = [this.#rows, this.#isEmpty];
    this.#rows = candidates.length;
    this.#isEmpty = true;
    const taken = this.take(candidates);
    this.#rows = rowsLeft;
    this.#isEmpty = wasEmpty;
    return taken;
  }

  /** Sets room aside for something that the page shows besides its rows. */
  reserve(extra: unknown): this {
    this.#chars -= JSON.stringify(extra).length;
    return this;
  }
}
