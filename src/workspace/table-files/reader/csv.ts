import { createReadStream } from "node:fs";
import { CsvError, Parser } from "csv-parse";
import { parse } from "csv-parse/sync";
import { getEncoding } from "encoding-sniffer/sniffer";
import { unguarded } from "#workspace/cells";
import type { ReadOptions } from "../schema.ts";
import { invalid, type Line, type Sheet, spanOf } from "./sheet.ts";

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLED_ROWS = 100;
const MAX_ROW_BYTES = 4 << 20;
/** Excel's own way of naming the separator. */
const SEP_LINE = /^"?sep=(.)"?[\r\n]/i;
/** Excel's way of keeping leading zeros. */
const AS_FORMULA = /^="([^"]*)"$/;

const dialect = (delimiter: string) => ({
  delimiter,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_quotes: true,
  relax_column_count: true,
  ltrim: delimiter !== "\t",
  max_record_size: MAX_ROW_BYTES,
});

async function* textIn(path: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const chunk of createReadStream(path)) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw invalid(
      `The file is not ${encoding} text. Save it as UTF-8, or give its encoding, such as windows-1252 for a CSV from Excel in Western Europe or the Americas.`,
    );
  }
}

/** How well a separator explains the start of a file: the share of rows that it cuts into the usual number of fields. */
function trial(start: string, delimiter: string) {
  const options = { ...dialect(delimiter), to: SAMPLED_ROWS, skip_records_with_error: true, skip_empty_lines: true };
  const widths = parse(start, options).map((record) => record.length);
  const rowsOf = (width: number) => widths.filter((each) => each === width).length;
  const [width = 1] = widths.filter((each) => each > 1).sort((a, b) => rowsOf(b) - rowsOf(a) || b - a);
  // In a single column of decimal commas or of sentences, the header holds no separator and nothing after it is a header.
  const isOneColumn =
    widths[0] === 1 && (rowsOf(1) > rowsOf(width) * 3 || (width === 2 && /^.+[\r\n]+-?\d+,\d+[\r\n]/.test(start)));
  return { delimiter, width, score: width > 1 && !isOneColumn ? rowsOf(width) / widths.length : 0 };
}

function chooseDelimiter(start: string, given: string | undefined) {
  if (given) return trial(start, given);
  const [best] = DELIMITERS.map((delimiter) => trial(start, delimiter)).sort((a, b) => b.score - a.score);
  // One column. The unit separator stands in for a delimiter that never comes.
  return best?.score ? best : { delimiter: "\x1f", width: 1 };
}

function cleaned(field: string): string {
  const text = field.trim();
  return text.startsWith("=") ? text.replace(AS_FORMULA, "$1") : unguarded(text);
}

async function* linesIn(texts: AsyncIterable<string>, delimiter: string, width: number): AsyncGenerator<Line[]> {
  let [batch, number]: [Line[], number] = [[], -1];
  const parser = new Parser(dialect(delimiter));
  parser.on("error", () => {});
  parser.on("data", (record: string[]) => {
    const cells = record.map(cleaned);
    number++;
    if (spanOf(cells) > 0 && !(number === 1 && /^sep=.?$/i.test(cells[0] ?? ""))) batch.push({ number, cells });
  });
  const write = (text: string) =>
    new Promise((done, fail) => parser.write(text, (error) => (error ? fail(error) : done(null))));

  try {
    // A row 0. The parser builds an error for each row whose width differs from the first's, which may be a title.
    await write(`${delimiter.repeat(width - 1)}\n`);
    for await (const text of texts) {
      await write(text);
      yield batch;
      batch = [];
    }
    await new Promise((done, fail) => parser.on("end", done).on("error", fail).end());
    yield batch;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === "CSV_MAX_RECORD_SIZE"
        ? "the row is longer than 4 MB, or a quote is never closed"
        : "a quote is never closed";
    throw invalid(`Row ${error.records}, column ${Number(error.index) + 1}: ${cause}. The file may be cut off.`);
  }
}

export async function openCsv(path: string, firstBytes: Buffer, options: ReadOptions): Promise<Sheet> {
  // Three bytes, so that only a byte-order mark counts and no markup in a cell does.
  const encoding = getEncoding(firstBytes.subarray(0, 3), { defaultEncoding: "UTF-8", userEncoding: options.encoding });
  let start = "";
  for await (start of textIn(path, encoding)) break;
  if (/^[^\r\n]*\0/.test(start)) {
    throw invalid(
      "The file is neither XLSX nor text. If it is UTF-16 without a byte-order mark, give the encoding utf-16le.",
    );
  }
  const { delimiter, width } = chooseDelimiter(start, options.delimiter ?? SEP_LINE.exec(start)?.[1]);
  return { delimiter, names: [], lines: () => linesIn(textIn(path, encoding), delimiter, width) };
}
