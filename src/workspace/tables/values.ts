import { BusError, invalid, preview, tooLong } from "#kernel";
import type { StoredRow, StoredValue } from "#storage";
import {
  type DateOrder,
  type Decimal,
  EXPECTED,
  isNumeric,
  isText,
  MAX_CELL_CHARS,
  ROW_ID,
  readerFor,
  readNumber,
  type Spelling,
} from "#workspace/cells";
import type { Column } from "./kind.ts";
import type { Cells } from "./schema.ts";

/** What is known of how the caller writes values. */
export type Habits = Pick<Spelling, "timeZone"> & Partial<Spelling> & { usesDecimalComma?: boolean };

/** Whether the value is a number only with a decimal comma, as `2,5` is. */
export const hasDecimalComma = ({ type }: Column, value: unknown) =>
  isNumeric(type) &&
  typeof value === "string" &&
  readNumber(value.trim(), "point") === undefined &&
  readNumber(value.trim(), "comma") !== undefined;

/** A value with two readings. `option` is the argument of `save_table_rows` that chooses one. */
export interface Ambiguity {
  text: string;
  option: "decimal" | "date_order";
}

class AmbiguousValue extends BusError {
  readonly #ambiguous: Ambiguity;

  constructor(ambiguous: Ambiguity) {
    const { text, option } = ambiguous;
    super("invalid", `${text} Write it ${option === "decimal" ? "as one of those" : "with the year first"}.`);
    this.#ambiguous = ambiguous;
  }

  override toJSON() {
    return { ...super.toJSON(), ambiguous: this.#ambiguous };
  }
}

/** Text for a column of another type. One value is no evidence of a convention, so what has two readings is refused. */
function readTyped({ type }: Column, text: string, habits: Habits, named: () => string) {
  const readAs = (decimal: Decimal, dateOrder: DateOrder) =>
    readerFor(type, { ...habits, decimal: habits.decimal ?? decimal, dateOrder: habits.dateOrder ?? dateOrder })(text);
  const one = readAs("point", "day_first");
  // JSON's own spelling of a fraction has one meaning, but not beside decimal commas, nor as 1.000 for a whole number.
  const mayGroup = habits.usesDecimalComma || (type === "integer" && one !== undefined);
  const other = /^-?\d+\.\d+$/.test(text) && !mayGroup ? one : readAs("comma", "month_first");
  if (one !== undefined && other !== undefined && one !== other) {
    const option = isNumeric(type) ? "decimal" : "date_order";
    throw new AmbiguousValue({ text: `${named()} could be ${one} or ${other}.`, option });
  }
  return one ?? other;
}

/** What is stored for a value that a caller sent. Null and empty text both empty a cell. `place` starts an error. */
export function toStored(column: Column, value: unknown, habits: Habits, place = ""): StoredValue {
  if (value === null || value === undefined || value === "") return null;
  const { name, type } = column;
  const text = typeof value === "string" && type !== "json" ? value : JSON.stringify(value);
  const where = `${place}${place ? ", column" : "Column"} ${JSON.stringify(name)}`;
  const named = () => `${where}: ${JSON.stringify(preview(text, 60))}`;

  if (text.length > MAX_CELL_CHARS) throw tooLong(`${where}: a cell holds at most ${MAX_CELL_CHARS} characters.`);
  if (type === "json" || (isText(type) && typeof value !== "object")) return text;
  if (type === "number" && typeof value === "number" && Number.isFinite(value)) return value;
  if (text.trim() === "") return null;
  const spelling: Habits = typeof value === "number" ? { ...habits, decimal: "point" } : habits;
  const stored = typeof value === "object" ? undefined : readTyped(column, text.trim(), spelling, named);
  if (stored === undefined) throw invalid(`${named()} is not ${EXPECTED[type]}.`);
  return stored;
}

function fromStored({ type }: Column, stored: StoredValue = null): unknown {
  if (stored === null) return null;
  if (type === "boolean") return stored === 1;
  return type === "json" ? JSON.parse(String(stored)) : stored;
}

export const presentRow = (columns: readonly Column[], row: StoredRow): Cells & { _id: number } => ({
  [ROW_ID]: row.id,
  ...Object.fromEntries(columns.map((column) => [column.name, fromStored(column, row[column.key])])),
});
