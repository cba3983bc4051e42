// The thread that reads a file. It answers each message with its next piece of news, so it never runs far ahead.
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { parentPort, workerData } from "node:worker_threads";
import type { StoredValue } from "#storage";
import type { ColumnType } from "#workspace/cells";
import type { Question, ReadOptions } from "../schema.ts";
import { convert, rowConverter } from "./conversion.ts";
import { openCsv } from "./csv.ts";
import { infer } from "./inference.ts";
import { layOut } from "./layout.ts";
import { recorded, replayed } from "./replay.ts";
import { BusError, invalid, quoted, type Sheet } from "./sheet.ts";
import { survey } from "./survey.ts";

export interface Task {
  path: string;
  /** An empty file for the reader's own use. */
  scratchPath: string;
  options: ReadOptions;
  timeZone: string;
}

export interface Findings {
  columns: { name: string; type: ColumnType }[];
  row_count: number;
  /** The first rows. */
  sample: StoredValue[][];
  header_row: number;
  sheet: string | undefined;
  sheets: string[];
  notes: string[];
  questions: Question[];
}

/** The findings come first, and then the rows until `end`. */
export type News =
  { findings: Findings } | { values: StoredValue[] } | { end: true } | { refusal: ReturnType<BusError["toJSON"]> };

/** By its first bytes, because a file's name often says something else. */
async function open({ path, options }: Task): Promise<Sheet> {
  const start = await buffer(createReadStream(path, { end: 511 }));
  const signature = start.toString("latin1");
  if (signature.startsWith("PK\x03\x04")) return (await import("./xlsx.ts")).openXlsx(path, options);
  if (signature.startsWith("\xD0\xCF\x11\xE0")) {
    throw invalid(
      "The file is an old .xls workbook, or is protected by a password. Save it as XLSX or CSV, without one.",
    );
  }
  if (/^(\xEF\xBB\xBF)?\s*(%PDF|<\?xml|<!doctype|<html|<table|\[?\s*\{\s*")/i.test(signature)) {
    throw invalid("The file is a PDF, a web page, XML or JSON. Save the table as CSV or XLSX.");
  }
  return openCsv(path, start, options);
}

async function* read(task: Task): AsyncGenerator<News> {
  const { scratchPath, options, timeZone } = task;
  try {
    const sheet = await open(task);
    const layout = await layOut(sheet, options);
    const { found, sample, count } = await survey(sheet, layout, recorded(layout.rows(), scratchPath));
    const { columns, notes, questions } = infer(found, options, { timeZone, delimiter: sheet.delimiter });
    if (sheet.name && sheet.names.length > 1 && !options.sheet) {
      notes.unshift(`Of ${sheet.names.length} sheets, ${quoted(sheet.name)} was read. sheet names another.`);
    }
    yield {
      findings: {
        columns: columns.map(({ name, type }) => ({ name, type })),
        row_count: count,
        sample: sample.map(rowConverter(columns)),
        header_row: layout.header.number,
        sheet: sheet.name,
        sheets: sheet.names,
        notes: [...layout.notes, ...notes],
        questions,
      },
    };
    for await (const values of convert(replayed(scratchPath), columns)) yield { values };
    yield { end: true };
  } catch (error) {
    if (!(error instanceof BusError)) throw error;
    yield { refusal: error.toJSON() };
  }
}

const news = read(workerData);
parentPort?.on("message", async () => parentPort?.postMessage((await news.next()).value ?? { end: true }));
