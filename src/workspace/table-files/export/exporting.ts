import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { View } from "#runtime";
import type { Db } from "#storage";
import { workspaceTimeZone } from "#workspace/preferences";
import { allRows, type Table } from "#workspace/tables";

const PAGE_CELLS = 4000;

export const ExportFormat = z.enum(["csv", "xlsx"]).default("csv");

const MIME_TYPES = { csv: "text/csv", xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet" };

async function* pagesOf(db: Db, { data }: Table) {
  for await (const page of allRows(db, data, Math.ceil(PAGE_CELLS / data.columns.length))) {
    yield page;
    // SQLite answers at once, so a client that keeps up would otherwise have the server to itself.
    await nextTurn();
  }
}

/** The caller must have loaded the table through its own view. Rows are read only as fast as the bytes are taken. */
export async function exportTable({ db }: View, item: Table, format: z.output<typeof ExportFormat>) {
  const { title, data } = item;
  const pages = pagesOf(db, item);
  const bytes =
    format === "csv"
      ? Readable.from((await import("./csv.ts")).writeCsv(data.columns, pages), { objectMode: false })
      : (await import("./xlsx.ts")).writeXlsx(title, data.columns, pages, await workspaceTimeZone(db));
  return { bytes, name: `${title}.${format}`, mimeType: MIME_TYPES[format] };
}
