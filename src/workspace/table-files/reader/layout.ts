// Finds the table in a sheet that was laid out for people: under a title, over a total, with its header repeated.
import { readMoment, readNumber } from "#workspace/cells";
import type { ReadOptions } from "../schema.ts";
import { type Cell, invalid, type Line, plural, quoted, type Sheet, spanOf } from "./sheet.ts";

const SAMPLED_LINES = 100;
const MAX_LINES_ABOVE = 20;
const MAX_DETAILS = 5;
const MAX_LINES_BELOW = 3;
const TOTAL = /^((grand |sub-?)?totals?|sum|summe|gesamt|totaal|totale|合計|合计):?$/i;

const isLabel = (cell: Cell) =>
  typeof cell === "string" &&
  (readNumber(cell, "point") ??
    readNumber(cell, "comma") ??
    readMoment(cell, "day_first") ??
    readMoment(cell, "month_first")) === undefined;

const isAllLabels = ({ cells }: Line) => cells.every(isLabel);
const filledIn = ({ cells }: Line) => cells.filter((cell) => cell !== "");

function findHeader(start: Line[]): Line | undefined {
  const spans = start.slice(start.length >> 1).map(({ cells }) => spanOf(cells));
  const width = spans.sort((a, b) => a - b)[spans.length >> 1] ?? 0;
  const isCaption = ({ cells }: Line) =>
    cells[0] === "```" ||
    /^```\w+$/.test(String(cells[0])) ||
    (width > 1 && (spanOf(cells) === 1 || (spanOf(cells) === 2 && /:$/.test(String(cells[0])))));
  // The first name may be missing: an index column often has none.
  const indent = Math.min(...start.map(({ cells }) => cells.findIndex((cell) => cell !== "")));
  const isComplete = ({ cells }: Line) => spanOf(cells) >= width && !cells.slice(indent + 1, width).includes("");

  const [first = start[0], ...later] = start.slice(0, MAX_LINES_ABOVE).filter((line) => !isCaption(line));
  if (!first) return undefined;
  const followsBlank = (line: Line) => start[start.indexOf(line) - 1]?.number !== line.number - 1;
  // Most rows, because a stray number far down does not make a row of words into a header.
  function standsOverValues(line: Line) {
    const below = start.slice(start.indexOf(line) + 1);
    return below.filter(isAllLabels).length < below.length / 2;
  }

  if (isComplete(first)) {
    // Details of the export can be as wide as a narrow table, but then an empty row sets them off.
    const setOff = later
      .slice(0, MAX_DETAILS)
      .find((line) => followsBlank(line) && isComplete(line) && isAllLabels(line));
    return setOff && (!isAllLabels(first) || (setOff === later[0] && standsOverValues(setOff))) ? setOff : first;
  }
  // Either `first` is a header with gaps, or it holds such details or the names of groups of columns.
  const complete = later.find(isComplete);
  return complete && isAllLabels(complete) && (followsBlank(complete) || standsOverValues(complete)) ? complete : first;
}

function doubtAbout(header: Line, [first, second]: Line[]): string | undefined {
  if (header !== first) return "and what stands above it was left out. header_row names another";
  if (!isAllLabels(header)) return "though it holds numbers or dates. header_row 0 keeps it as data";
  const standsAlone = spanOf(header.cells) === 1 && second && second.number > header.number + 1;
  return standsAlone ? "though it may be a title. header_row names another" : undefined;
}

/** Whether the last row sums up the others, or is a remark set off below them. */
function isFooter(last: Line, before: Line | undefined, width: number): boolean {
  const [label = "", ...rest] = filledIn(last);
  if (rest.length === 0)
    return label === "```" || (width > 1 && isLabel(label) && before !== undefined && last.number > before.number + 1);
  return before !== undefined && TOTAL.test(String(label)) && !rest.some(isLabel);
}

async function firstLines(sheet: Sheet, from: number): Promise<Line[]> {
  const start: Line[] = [];
  for await (const lines of sheet.lines()) {
    for (const line of lines) if (line.number >= from && start.push(line) === SAMPLED_LINES) return start;
  }
  return start;
}

export async function layOut(sheet: Sheet, { header_row, last_row }: ReadOptions) {
  const start = await firstLines(sheet, header_row ?? 0);
  const found = header_row === undefined ? findHeader(start) : start[0];
  if (header_row && found?.number !== header_row) throw invalid(`Row ${header_row} is empty. Give another header_row.`);
  if (!found) throw invalid(`The ${sheet.name ? `sheet ${quoted(sheet.name)}` : "file"} is empty.`);
  const header: Line = header_row === 0 ? { number: 0, cells: [] } : found;
  const width = spanOf(header.cells);
  const isRepeat = ({ cells }: Line) => width > 1 && header.cells.every((name, at) => name === (cells[at] ?? ""));

  /** What is left out, and why. Complete once `rows` has been read to its end. */
  const notes = new Set<string>();
  const doubt = header_row === undefined && doubtAbout(header, start);
  if (doubt) notes.add(`Row ${header.number} was taken as the header, ${doubt}.`);

  async function* rows(): AsyncGenerator<Line[]> {
    let [held, repeats]: [Line[], number] = [[], 0];
    for await (const lines of sheet.lines()) {
      for (const line of lines) {
        if (line.number <= header.number || line.number > (last_row ?? line.number)) continue;
        if (isRepeat(line)) repeats++;
        else held.push(line);
      }
      const ready = held;
      held = ready.splice(-MAX_LINES_BELOW - 1);
      yield ready;
    }
    for (let count = 0; last_row === undefined && count < MAX_LINES_BELOW; count++) {
      const last = held.at(-1);
      if (!last || !isFooter(last, held.at(-2), width)) break;
      notes.add(
        `Row ${last.number} (${quoted(filledIn(last)[0] ?? "")}) was left out as a total or a footer. last_row ${last.number} keeps it.`,
      );
      held.pop();
    }
    if (repeats > 0) notes.add(`Left out ${plural(repeats, "repeat")} of the header.`);
    yield held;
  }

  return { header, notes, rows };
}

export type Layout = Awaited<ReturnType<typeof layOut>>;
