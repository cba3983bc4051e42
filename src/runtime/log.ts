import { destination, type Logger, pino } from "pino";
import type { Settings } from "#kernel";

export type Log = Logger;

/** If nobody reads the log, lines are dropped past this, so that it neither blocks nor fills memory. */
const BACKLOG_BYTES = 4 << 20;

export function createLog(
  level: Settings["LOG_LEVEL"],
  sink: { write(line: string): void } = destination({ dest: 2, sync: false, maxLength: BACKLOG_BYTES }),
): Log {
  // Not pino's serializer: it copies every property, and a database error's `detail` quotes the row.
  const err = (error: unknown) => (error instanceof Error ? error.stack : String(error));
  return pino({ level, base: null, serializers: { err }, formatters: { level: (label) => ({ level: label }) } }, sink);
}
