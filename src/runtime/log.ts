import { type Logger, pino } from "pino";
import type { Settings } from "#kernel";

export type Log = Logger;

/** One write per line cost a busy server a tenth of its time. */
const BATCH_CHARS = 8192;
const BATCH_MS = 100;
/** If nobody reads the log, lines are dropped past this, so that it neither blocks nor fills memory. */
const BACKLOG_BYTES = 4 << 20;

/**
 * A write that fails, as on a full disk, loses its lines and nothing else. With pino's own destination it ends the
 * process, which then retries that write for ever instead of exiting.
 */
function standardError() {
  const stream = process.stderr.on("error", () => {});
  let batch = "";
  function flush() {
    if (batch && stream.writableLength < BACKLOG_BYTES) stream.write(batch);
    batch = "";
  }
  setInterval(flush, BATCH_MS).unref();
  process.once("exit", flush);
  return {
    write(line: string) {
      batch += line;
      if (batch.length >= BATCH_CHARS) flush();
    },
  };
}

export function createLog(level: Settings["LOG_LEVEL"], sink: { write(line: string): void } = standardError()): Log {
  // Not pino's serializer: it copies every property, and a database error's `detail` quotes the row.
  const err = (error: unknown) => (error instanceof Error ? error.stack : String(error));
  return pino({ level, base: null, serializers: { err }, formatters: { level: (label) => ({ level: label }) } }, sink);
}
