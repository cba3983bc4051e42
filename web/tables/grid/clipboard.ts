// Spreadsheets trade cells as tab-separated text. As in an export, an apostrophe keeps text from running there.
const WOULD_RUN = /^['\s]*[=+\-@＝＋－＠]/;

export const guarded = (text: string) => (WOULD_RUN.test(text) ? `'${text}` : text);

export const toClipboard = (rows: string[][]) =>
  rows
    .map((cells) => cells.map((text) => (/["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join("\t"))
    .join("\n");

export async function fromClipboard(text: string): Promise<string[][]> {
  const { parse } = await import("csv-parse/browser/esm/sync");
  const dialect = {
    delimiter: "\t",
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_quotes: true,
    relax_column_count: true,
  };
  // Some spreadsheets quote no cell, so a cell's own first quote may never be closed.
  const isBalanced = text.split('"').length % 2 === 1;
  const rows: string[][] = parse(text, { ...dialect, quote: isBalanced });
  return rows.map((cells) =>
    cells.map((cell) => (cell.startsWith("'") && WOULD_RUN.test(cell) ? cell.slice(1) : cell)),
  );
}
