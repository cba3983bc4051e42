import { destination, type Logger, pino } from "pino";
import type { Settings } from "#kernel";

export type Log = Logger;

const BUFFERING = {
  // One write per line cost a busy server a tenth of its time.
  minLength: 8192,
  periodicFlush: 100,
  // If nobody reads the log, lines are dropped past this, so that it neither blocks nor fills memory.
  maxLength: 4 << 20,
};

export function createLog(
  level: Settings["LOG_LEVEL"],
  sink: { write(line: string): void } = destination({ dest: 2, sync: false, ...BUFFERING }),
): Log {
  // Not pino's serializer: it copies every property, and a database error's `detail` quotes the row.
  const err = (error: unknown) => (error instanceof Error ? error.stack : String(error));
  return pino({ level, base: null, serializers: { err }, formatters: { level: (label) => ({ level: label }) } }, sink);
}
