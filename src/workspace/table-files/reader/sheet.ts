import { preview } from "../../../kernel/text.ts";

// The reader runs in a thread of its own, and takes single files from the kernel so as to start quickly.
export { BusError, invalid, tooLong } from "../../../kernel/errors.ts";
export { plural, truncate, wellFormed } from "../../../kernel/text.ts";

/** Trimmed text, or a number that a workbook holds as one. An empty cell is "". */
export type Cell = string | number;

/** A row that is not blank. It is numbered as a spreadsheet would show it. */
export interface Line {
  number: number;
  cells: Cell[];
}

export interface Sheet {
  /** A batch at a time. Each call reads from the start. */
  lines(): AsyncGenerator<Line[]>;
  /** Of a text file. */
  delimiter?: string;
  /** Of a workbook. */
  name?: string;
  names: string[];
}

/** How many cells a row has, up to its last that holds something. */
export const spanOf = (cells: readonly Cell[]) => cells.findLastIndex((cell) => cell !== "") + 1;

/** To the 15 digits that a spreadsheet shows. */
export const textOf = (cell: Cell) =>
  typeof cell === "string" ? cell : String(Number.isSafeInteger(cell) ? cell : Number(cell.toPrecision(15)));

export const quoted = (cell: Cell) => JSON.stringify(preview(textOf(cell), 40));
