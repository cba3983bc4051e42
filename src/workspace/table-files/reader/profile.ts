// What all the values of one column have in common.
import { DATE_ORDERS, DECIMALS, readerFor, readMoment, readNumber } from "#workspace/cells";
import type { Cell } from "./sheet.ts";

/** Stands for a missing value, in a column that is not text. */
export const PLACEHOLDER = /^(n\/?a|nan|null|none|[-–—]|#(n\/a|div\/0!|value!|ref!|name\?|num!|null!))$/i;
/** Reads as a number, but is more likely a telephone, card or part number, or an IP address. */
const IDENTIFIER = /^(\+[\d ]{7,}|\d{16,}|\d+e\d+|\d{1,3}(\.\d{3}){3})$/i;
/** After this many misses, and more misses than fits, a reading is no longer tried. */
const PATIENCE = 20;

interface Sighting {
  row: number;
  cell: Cell;
}

/** One way to read a column's values. */
class Reading<Value = unknown> {
  fits = 0;
  misses = 0;
  firstMiss: Sighting | undefined;
  readonly #read: (cell: Cell) => Value | undefined;

  constructor(read: (cell: Cell) => Value | undefined) {
    this.#read = read;
  }

  try(cell: Cell, row: number): Value | undefined {
    const value = this.misses > PATIENCE && this.misses > this.fits ? undefined : this.#read(cell);
    if (value !== undefined) this.fits++;
    else if (this.misses++ === 0) this.firstMiss = { row, cell };
    return value;
  }
}

/** Two conventions, of which a column follows one: points or commas, day first or month first. */
export class Rivals<Name extends string> {
  /** The first value that they read differently. */
  fork: (Sighting & { values: [unknown, unknown] }) | undefined;
  readonly #names: readonly [Name, Name];
  readonly #readings: [Reading, Reading];

  constructor(names: readonly [Name, Name], read: (cell: Cell, name: Name) => unknown) {
    this.#names = names;
    this.#readings = [new Reading((cell) => read(cell, names[0])), new Reading((cell) => read(cell, names[1]))];
  }

  try(cell: Cell, row: number): void {
    const one = this.#readings[0].try(cell, row);
    const other = this.#readings[1].try(cell, row);
    if (one !== other && one !== undefined && other !== undefined) this.fork ??= { row, cell, values: [one, other] };
  }

  get best(): Reading {
    return this.#readings[this.winner === this.#names[1] ? 1 : 0];
  }

  /** The one that reads more of the values, if either does. */
  get winner(): Name | undefined {
    const lead = this.#readings[0].fits - this.#readings[1].fits;
    return lead === 0 ? undefined : this.#names[lead > 0 ? 0 : 1];
  }
}

const readJson = readerFor("json", { decimal: "point", dateOrder: "day_first", timeZone: "UTC" });

export class Profile {
  first: Sighting | undefined;
  longest = 0;
  hasLineBreak = false;
  hasTime = false;
  /** A column of nothing but NO is more likely Norway than false. */
  isAllNo = true;
  hasFraction = { point: false, comma: false };
  placeholders = 0;
  firstPlaceholder: Sighting | undefined;

  readonly flags = new Reading((cell) => /^(true|false|yes|no)$/i.test(String(cell)) || undefined);
  // An id of 16 digits inside it would be rounded.
  readonly json = new Reading((cell) =>
    typeof cell === "string" && /^[[{]/.test(cell) && !/[^.\d]\d{16}/.test(cell) ? readJson(cell) : undefined,
  );

  readonly numbers = new Rivals(DECIMALS, (cell, decimal) => {
    if (typeof cell === "string" && IDENTIFIER.test(cell)) return undefined;
    const value = typeof cell === "number" ? cell : readNumber(cell, decimal);
    const showsFraction = typeof cell === "string" && cell.includes(decimal === "point" ? "." : ",");
    if (value !== undefined && (showsFraction || !Number.isSafeInteger(value))) this.hasFraction[decimal] = true;
    return value;
  });

  readonly dates = new Rivals(DATE_ORDERS, (cell, order) => {
    const moment = typeof cell === "string" ? readMoment(cell, order) : undefined;
    if (moment?.time !== undefined) this.hasTime = true;
    return moment?.date;
  });

  add(cell: Cell, row: number): void {
    if (typeof cell === "string") {
      this.longest = Math.max(this.longest, cell.length);
      this.hasLineBreak ||= cell.includes("\n");
      if (PLACEHOLDER.test(cell)) {
        if (this.placeholders++ === 0) this.firstPlaceholder = { row, cell };
        return;
      }
    }
    this.first ??= { row, cell };
    this.isAllNo &&= cell === "NO";
    this.flags.try(cell, row);
    this.json.try(cell, row);
    this.numbers.try(cell, row);
    this.dates.try(cell, row);
  }
}
