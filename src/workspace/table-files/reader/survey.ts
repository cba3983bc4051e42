// The first of two passes over a file. Every value is seen before any type is chosen.
import { foldName, isReservedName, MAX_CELL_CHARS, MAX_COLUMNS, MAX_NAME_CHARS, MAX_ROWS } from "#workspace/cells";
import type { Found } from "./inference.ts";
import type { Layout } from "./layout.ts";
import { Profile } from "./profile.ts";
import {
  type Cell,
  invalid,
  type Line,
  plural,
  quoted,
  type Sheet,
  spanOf,
  textOf,
  tooLong,
  truncate,
  wellFormed,
} from "./sheet.ts";

const PREVIEW_ROWS = 10;
/** A workbook keeps a repeated text once, so a small file can stand for a great deal. */
const MAX_TOTAL_CHARS = 1e9;

function nameColumns(header: Cell[], profiles: Profile[], notes: Set<string>): Found[] {
  const labels = profiles.map((_, index) =>
    wellFormed(textOf(header[index] ?? ""))
      .normalize()
      .replace(/\s+/g, " "),
  );
  const taken = new Set<string>();
  const found: Found[] = [];
  for (const [index, profile] of profiles.entries()) {
    const label = labels[index];
    if (!label && !profile.first && profile.placeholders === 0) continue;
    const wanted = truncate(label || `Column ${index + 1}`, MAX_NAME_CHARS - 4);
    const isFree = (name: string) =>
      !taken.has(foldName(name)) && !isReservedName(name) && (name === label || !labels.includes(name));
    let name = wanted;
    for (let count = 2; !isFree(name); count++) name = `${wanted} ${count}`;
    if (label && name !== wanted)
      notes.add(`Column ${index + 1} is named ${quoted(name)}, because ${quoted(wanted)} is taken.`);
    taken.add(foldName(name));
    found.push({ name, index, profile });
  }
  return found;
}

function checkWidth(span: number, row: number): void {
  if (span > MAX_COLUMNS) throw tooLong(`Row ${row} has ${span} columns, and a table may have at most ${MAX_COLUMNS}.`);
}

export async function survey(sheet: Sheet, { header, notes }: Layout, rows: AsyncIterable<Line[]>) {
  checkWidth(spanOf(header.cells), header.number);
  const profiles = Array.from({ length: spanOf(header.cells) }, () => new Profile());
  // In a text file, a row that is wider than its header has a separator inside a value, and its cells have slipped.
  const fields = sheet.delimiter && header.number > 0 ? header.cells.length : undefined;
  const sample: Line[] = [];
  const short = { count: 0, first: 0 };
  let [count, chars] = [0, 0];

  function add(line: Line) {
    const { number, cells } = line;
    const span = spanOf(cells);
    if (fields && span > fields) {
      throw invalid(
        `Row ${number}, column ${span}: ${quoted(cells[span - 1] ?? "")} has no header, since row ${header.number} names ${plural(fields, "column")}. Put quotes around a value that holds the separator, or give header_row.`,
      );
    }
    if (fields && cells.length < spanOf(header.cells) && short.count++ === 0) short.first = number;
    checkWidth(span, number);
    while (profiles.length < span) profiles.push(new Profile());
    for (let index = 0; index < span; index++) {
      const cell = cells[index] as Cell;
      const length = typeof cell === "string" ? cell.length : 1;
      if (length > MAX_CELL_CHARS) {
        throw tooLong(
          `Row ${number}, column ${quoted(header.cells[index] || index + 1)}: a cell holds at most ${MAX_CELL_CHARS} characters.`,
        );
      }
      chars += length;
      if (length > 0) profiles[index]?.add(cell, number);
    }
    if (++count <= PREVIEW_ROWS) sample.push(line);
    if (count > MAX_ROWS) throw tooLong(`A table may have at most ${MAX_ROWS} rows. Split the file.`);
    if (chars > MAX_TOTAL_CHARS) throw tooLong("An import may hold at most 1 GB of text. Split the file.");
  }

  for await (const lines of rows) for (const line of lines) add(line);
  if (short.count > 0) {
    notes.add(
      `Row ${short.first} has fewer cells than the header (${plural(short.count, "row")} in all). The missing ones are empty.`,
    );
  }
  const found = nameColumns(header.cells, profiles, notes);
  if (found.length === 0) throw invalid("Those rows are empty. Check header_row and last_row.");
  return { found, sample, count };
}
