import { type DateOrder, readMoment } from "./dates.ts";
import { type Decimal, readNumber } from "./numbers.ts";
import type { ColumnType } from "./types.ts";
import { offsetsIn } from "./zones.ts";

/** What a text does not say by itself. */
export interface Spelling {
  decimal: Decimal;
  dateOrder: DateOrder;
  /** Of a time that names none. */
  timeZone: string;
}

/** From trimmed text to what is stored, or undefined if the text is not of that type. */
type Reader = (text: string) => string | number | undefined;

export const EXPECTED: Record<ColumnType, string> = {
  text: "text",
  longtext: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  date: "a date, such as 2026-01-31",
  datetime: "a date and time, such as 2026-01-31T14:30:00Z",
  json: "JSON",
};

const MAX_JSON_DEPTH = 32;
const FLAGS = new Map([
  ...["true", "yes", "y", "on", "1"].map((word) => [word, 1] as const),
  ...["false", "no", "n", "off", "0"].map((word) => [word, 0] as const),
]);

const isShallow = (value: unknown, levels: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (levels > 0 && Object.values(value).every((item) => isShallow(item, levels - 1)));

function readJson(text: string): string | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isShallow(value, MAX_JSON_DEPTH) ? JSON.stringify(value) : undefined;
  } catch {
    return undefined;
  }
}

/** Times are stored in UTC, as text of one length, so they sort as they should. */
function instantReader({ dateOrder, timeZone }: Spelling): Reader {
  const offsets = offsetsIn(timeZone);
  return (text) => {
    const moment = readMoment(text, dateOrder);
    if (!moment) return undefined;
    const clock = Date.parse(moment.date) + (moment.time ?? 0);
    const instant = new Date(clock - (moment.offset ?? offsets.whenShowing(clock))).toISOString();
    return /^[1-9]/.test(instant) ? instant : undefined;
  };
}

export function readerFor(type: ColumnType, spelling: Spelling): Reader {
  switch (type) {
    case "text":
    case "longtext":
      return (text) => text;
    case "number":
      return (text) => readNumber(text, spelling.decimal);
    case "integer":
      return (text) => {
        const value = readNumber(text, spelling.decimal);
        return Number.isSafeInteger(value) ? value : undefined;
      };
    case "boolean":
      return (text) => FLAGS.get(text.toLowerCase());
    case "date":
      return (text) => {
        const moment = readMoment(text, spelling.dateOrder);
        return moment?.time ? undefined : moment?.date;
      };
    case "datetime":
      return instantReader(spelling);
    case "json":
      return readJson;
  }
}
