import { stringify } from "csv-stringify/sync";
import type { StoredRow, StoredValue } from "#storage";
import { guarded } from "#workspace/cells";
import type { Column } from "#workspace/tables";

// Where the usual separator is a semicolon or a tab, a spreadsheet would start a cell, and a formula, after one.
const DIALECT = { record_delimiter: "windows", quoted_match: /[;\t\r\n]/ } as const;

function fieldOf({ type }: Column, value: StoredValue = null): string {
  if (value === null) return "";
  if (type === "boolean") return String(value === 1);
  return typeof value === "number" ? String(value) : guarded(value);
}

export async function* writeCsv(columns: readonly Column[], pages: AsyncIterable<StoredRow[]>): AsyncGenerator<string> {
  // Without the byte-order mark, Excel reads UTF-8 as some older encoding.
  yield stringify([columns.map(({ name }) => guarded(name))], { ...DIALECT, bom: true });
  for await (const page of pages) {
    const records = page.map((row) => columns.map((column) => fieldOf(column, row[column.key])));
    yield stringify(records, DIALECT);
  }
}
