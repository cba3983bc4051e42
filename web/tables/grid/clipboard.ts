// Spreadsheets trade cells as tab-separated text.
import { unguarded } from "#workspace/cells";

/** Unlike in a CSV, a quote may be a cell's own: it encloses only if it is closed at the cell's end. */
const CELL = /(?:"([^"]*(?:""[^"]*)*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/gy;

export const toClipboard = (rows: string[][]) =>
  rows
    .map((cells) => cells.map((text) => (/["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join("\t"))
    .join("\n");

export function fromClipboard(text: string): string[][] {
  const rows: string[][] = [];
  let cells: string[] = [];
  for (const [whole, enclosed, bare = "", end] of text.matchAll(CELL)) {
    if (whole === "" && cells.length === 0) break;
    cells.push(unguarded(enclosed?.replaceAll('""', '"') ?? bare));
    if (end === "\t") continue;
    rows.push(cells);
    cells = [];
  }
  return rows;
}
