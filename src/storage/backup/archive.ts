import { createReadStream, createWriteStream } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline as connect } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { invalid, messageOf } from "#kernel";
import { TableShape } from "./shape.ts";

// An archive is gzip, whose checksum finds damage, around one JSON entry to a line, in the order of the shapes below.

export const FORMAT = "agent-bus backup 1";
const MAX_LINE_BYTES = 256 << 20;
const NEWLINE = 0x0a;

const Header = z.object({
  format: z.literal(FORMAT),
  version: z.string(),
  created_at: z.iso.datetime(),
  migrations: z.array(z.string()).min(1),
  tables: z.array(TableShape),
  key_fingerprint: z.string().optional(),
  sealing_key: z.string().optional(),
});
const Cell = z.union([z.string(), z.number(), z.null(), z.object({ base64: z.string() })]);
/** Relative to `files/`, and never leading out of it. */
const StoredPath = z.string().refine((path) => path.split(/[/\\]/).every((part) => !/^\.{0,2}$|\0/.test(part)));
const Totals = z.object({ rows: z.int(), files: z.int() });

const Entry = z.discriminatedUnion("is", [
  Header.extend({ is: z.literal("header") }),
  z.object({ is: z.literal("rows"), table: z.string(), rows: z.array(z.array(Cell)) }),
  z.object({ is: z.literal("bytes"), path: StoredPath, base64: z.string() }),
  /** Follows the last of a file's bytes. */
  z.object({ is: z.literal("file"), path: StoredPath, sha256: z.string() }),
  Totals.extend({ is: z.literal("end") }),
]);

export type Header = z.output<typeof Header>;
export type Totals = z.output<typeof Totals>;
export type Cell = z.output<typeof Cell>;
export type Entry = z.output<typeof Entry>;
export type EntryOf<Kind extends Entry["is"]> = Extract<Entry, { is: Kind }>;

/** Told how far a stage has come, from 0 to 1. */
export type Progress = (stage: string, fraction: number) => void;

export const toCell = (value: unknown) =>
  value instanceof Uint8Array ? { base64: Buffer.from(value).toString("base64") } : (value as Cell);

export const fromCell = (cell: Cell) => (cell && typeof cell === "object" ? Buffer.from(cell.base64, "base64") : cell);

export const damaged = (file: string, reason: string) =>
  invalid(`${file} is damaged, or is no agent-bus backup (${reason}). Nothing was restored.`);

/** `file` appears only once it is whole and on the disk. */
export async function writeArchive(file: string, entries: AsyncIterable<Entry>): Promise<void> {
  const partial = `${file}.partial`;
  async function* lines() {
    for await (const entry of entries) yield `${JSON.stringify(entry)}\n`;
  }
  try {
    await rm(partial, { force: true });
    await pipeline(lines, createGzip({ level: 3 }), createWriteStream(partial, { flags: "wx", mode: 0o600 }));
    await settle(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw invalid(`Cannot write the backup ${file} (${messageOf(error)}). Nothing was changed.`);
  }
}

/** Gives a finished file its name, in a way that outlasts a power cut. */
export async function settle(partial: string, file: string): Promise<void> {
  await flush(partial, "r+");
  await rename(partial, file);
  // Windows cannot flush a folder.
  if (process.platform !== "win32") await flush(dirname(file), "r");
}

async function flush(path: string, flags: string) {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

export async function* readArchive(file: string, onBytes: (read: number) => void = () => {}): AsyncGenerator<Entry> {
  const source = createReadStream(file);
  try {
    // The callback may ignore errors, because the stream that is read here fails with them too.
    for await (const line of splitLines(connect(source, createGunzip(), () => {}))) {
      yield Entry.parse(JSON.parse(line));
      onBytes(source.bytesRead);
    }
  } catch (error) {
    // A parser's own message would quote the data.
    const isUnreadable = error instanceof SyntaxError || error instanceof z.ZodError;
    throw damaged(file, isUnreadable ? "an entry cannot be read" : messageOf(error));
  }
}

/** Not `readline`, which has no limit, and in some versions also splits at U+2028. */
async function* splitLines(chunks: AsyncIterable<Buffer>) {
  let parts: Buffer[] = [];
  let length = 0;
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...parts, chunk.subarray(0, end)]).toString();
      [parts, length, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    parts.push(chunk);
    length += chunk.length;
    if (length > MAX_LINE_BYTES) throw new Error("an entry is too long");
  }
}
