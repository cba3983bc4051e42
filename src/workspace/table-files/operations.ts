import { z } from "zod";
import { invalid, tooLong, truncate } from "#kernel";
import { operation, type Session } from "#runtime";
import { releaseBlobs } from "#workspace/blobs";
import { MAX_TITLE_CHARS, Title } from "#workspace/items";
import { workspaceTimeZone } from "#workspace/preferences";
import { addTable, Cells, Details, presentRow, ShownColumn, ShownTable } from "#workspace/tables";
import type { Findings } from "./reader/worker.ts";
import { Question, ReadOptions } from "./schema.ts";
import { fetchSource, keepUpload, type LocalFile, Source, spooled } from "./source.ts";
import { IMPORT_MS, stage } from "./staging.ts";
import { readInThread, type Use } from "./thread.ts";

const common = { who: "member", toolset: "workspace", upload: {} } as const;
const Reading = z.object({ ...Source.shape, ...ReadOptions.shape });

async function read<T>(
  session: Session,
  { path }: LocalFile,
  input: z.output<typeof Reading>,
  use: Use<T>,
): Promise<T> {
  const { file_id: _file, content_text: _text, upload_id: _upload, ...options } = input;
  const [hangUp, deadline] = [session.hangUp(), AbortSignal.timeout(IMPORT_MS)];
  const signal = AbortSignal.any(hangUp ? [hangUp, deadline] : [deadline]);
  const task = {
    path,
    scratchPath: await spooled(session, []),
    options,
    timeZone: await workspaceTimeZone(session.db),
  };
  return readInThread(task, signal, use).catch((error) => {
    if (deadline.aborted) throw tooLong("The file takes too long to read. Split it.");
    throw hangUp?.aborted ? invalid("The caller hung up, so nothing was imported.") : error;
  });
}

const nameOf = ({ name }: LocalFile) =>
  truncate(name.replace(/\.\w{1,4}$/, "").trim(), MAX_TITLE_CHARS) || "Imported table";

function checkIsSettled({ questions }: Findings): void {
  const asked = questions.map(
    ({ text, option, choices }) => `${text} Give ${option}: ${choices.map(({ value }) => value).join(" or ")}.`,
  );
  if (asked.length > 0) throw invalid(asked.join(" "));
}

export const importTable = operation({
  ...common,
  name: "import_table",
  summary:
    "Make a table of a CSV or XLSX file, with column types inferred from all its rows. notes says what was left out. An ambiguous date or number is refused, with the option that settles it.",
  http: "POST /tables/import",
  effect: "write",
  creates: true,
  argumentAliases: { title: "name" },
  input: z.object({ ...Reading.shape, ...Details.shape, name: Title.optional().describe("Default: the file's name") }),
  output: ShownTable.extend({ notes: z.array(z.string()) }),
  async prepare(session, input) {
    const source = await fetchSource(session, input);
    return read(session, source, input, async (findings, batches) => {
      checkIsSettled(findings);
      return { source, notes: findings.notes, data: await stage(session, findings, batches) };
    });
  },
  async run(change, input, { source, notes, data }) {
    if (source.keptBlob) await releaseBlobs(change, { id: source.keptBlob });
    const details = { ...input, name: input.name ?? nameOf(source) };
    return { ...(await addTable(change, details, data, { isFromOutside: input.content_text === undefined })), notes };
  },
});

export const previewTableImport = operation({
  ...common,
  name: "preview_table_import",
  summary: "See the columns, types and first rows that import_table would make of a file, and what it would ask.",
  http: "POST /tables/import/preview",
  effect: "read",
  input: Reading,
  output: z.object({
    name: z.string(),
    columns: z.array(ShownColumn),
    rows: z.array(Cells),
    row_count: z.int(),
    header_row: z.int(),
    sheet: z.string().optional(),
    sheets: z.array(z.string()),
    notes: z.array(z.string()),
    questions: z.array(Question),
    upload_id: z.string().optional(),
    untrusted: z.boolean(),
  }),
  async run(session, input) {
    const source = await fetchSource(session, input);
    const findings = await read(session, source, input, async (found, batches) => {
      // An inferred type fits every value. A chosen one may not, and the import would fail.
      if (input.types) for await (const _ of batches);
      return found;
    });
    const columns = findings.columns.map((column, at) => ({ ...column, key: String(at) }));
    return {
      ...findings,
      name: nameOf(source),
      rows: findings.sample.map((values, at) =>
        presentRow(columns, { ...Object.fromEntries(values.entries()), id: at + 1 }),
      ),
      upload_id: input.upload_id ?? (await keepUpload(session)),
      untrusted: input.content_text === undefined,
    };
  },
});
