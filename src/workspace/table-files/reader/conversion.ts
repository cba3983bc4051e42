import type { StoredValue } from "#storage";
import { type ColumnType, EXPECTED, isDated, isNumeric, isText, readerFor } from "#workspace/cells";
import { dateOfSerial, looksLikeSerial } from "./formats.ts";
import type { Planned } from "./inference.ts";
import { PLACEHOLDER } from "./profile.ts";
import { type Cell, invalid, type Line, quoted, textOf, wellFormed } from "./sheet.ts";

/** Each batch is one write, for which every other writer waits. */
const BATCH = { cells: 8192, chars: 1 << 20 };
/** NUL, and accents that are stored apart from their letters, which no typed filter would match. */
const NEEDS_MENDING = /\0|[\u0300-\u036f]|[\u1160-\u11ff]|\u3099|\u309a/;
const CURRENCY = /\s?[$€£¥]\s?/;

/** No type is inferred from these spellings. They get here where the caller has chosen one. */
function plainly(text: string, type: ColumnType): string {
  if (isNumeric(type)) return text.replace(CURRENCY, "");
  return isDated(type) && looksLikeSerial(text) ? textOf(dateOfSerial(Number(text), true)) : text;
}

function converterFor({ name, type, spelling }: Planned): (cell: Cell | undefined, row: number) => StoredValue {
  const read = readerFor(type, spelling);
  return (cell, row) => {
    if (cell === undefined || cell === "") return null;
    if (typeof cell === "number" && (type === "number" || (type === "integer" && Number.isSafeInteger(cell))))
      return cell;
    const text = textOf(cell);
    if (isText(type)) return NEEDS_MENDING.test(text) ? wellFormed(text).normalize() : text;

    const value = typeof cell === "number" && isNumeric(type) ? undefined : read(plainly(text, type));
    if (value !== undefined || PLACEHOLDER.test(text)) return value ?? null;
    throw invalid(
      `Row ${row}, column ${quoted(name)}: ${quoted(cell)} is not ${EXPECTED[type]}. Correct it, or import the column as text.`,
    );
  };
}

/** Gives what is stored for a row's cells, or throws with the row and the column. */
export function rowConverter(columns: Planned[]): (line: Line) => StoredValue[] {
  const converters = columns.map((column) => ({ index: column.index, convert: converterFor(column) }));
  return ({ number, cells }) => converters.map(({ index, convert }) => convert(cells[index], number));
}

/** Rows as the database takes them: one after another, each its id and then its columns. */
export async function* convert(rows: AsyncIterable<Line[]>, columns: Planned[]): AsyncGenerator<StoredValue[]> {
  const valuesOf = rowConverter(columns);
  let [values, chars, id]: [StoredValue[], number, number] = [[], 0, 0];
  for await (const lines of rows) {
    for (const line of lines) {
      values.push(++id);
      for (const value of valuesOf(line)) {
        if (typeof value === "string") chars += value.length;
        values.push(value);
      }
      if (values.length < BATCH.cells && chars < BATCH.chars) continue;
      yield values;
      [values, chars] = [[], 0];
    }
  }
  if (values.length > 0) yield values;
}
