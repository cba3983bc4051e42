export const DATE_ORDERS = ["day_first", "month_first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

interface Moment {
  /** As `2026-01-31`. */
  date: string;
  /** Milliseconds since midnight. */
  time?: number;
  /** Milliseconds ahead of UTC. */
  offset?: number;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MAX_CHARS = 60;
/** Two digits below this are a year after 2000. */
const CENTURY_TURN = 50;

const TIME =
  /(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(?:(z|utc|gmt)|([+-])(\d\d)(?::?(\d\d))?)?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/])(\d\d?)\2(\d{4}|\d\d)$/;
/** Whoever writes dots puts the day first. With a short year all parts have two digits, unlike version 1.2.10. */
const DOTTED = /^(?=\d\d\.\d\d\.\d\d$|.*\d{4}$)(\d\d?)\. ?(\d\d?)\. ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- /]([a-z]{3,9})\.?,?[- /](\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i;

type Part = string | number | undefined;

function calendarDate(writtenYear: Part, writtenMonth: Part, writtenDay: Part): string | undefined {
  const [month, day, short] = [Number(writtenMonth), Number(writtenDay), Number(writtenYear)];
  const year = String(writtenYear).length === 2 ? short + (short < CENTURY_TURN ? 2000 : 1900) : short;
  if (year < 1000 || month < 1 || month > 12 || day < 1) return undefined;
  if (day > 28 && Date.UTC(year, month - 1, day) >= Date.UTC(year, month, 1)) return undefined;
  return `${year}-${month < 10 ? "0" : ""}${month}-${day < 10 ? "0" : ""}${day}`;
}

const monthNamed = (name = "") => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

function readDate(text: string, order: DateOrder): string | undefined {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return calendarDate(parts[1], parts[3], parts[4]);
  parts = YEAR_LAST.exec(text);
  if (parts && order === "day_first") return calendarDate(parts[4], parts[3], parts[1]);
  if (parts) return calendarDate(parts[4], parts[1], parts[3]);
  parts = DOTTED.exec(text);
  if (parts) return calendarDate(parts[3], parts[2], parts[1]);
  const named = text.replace(WEEKDAY, "");
  parts = DAY_THEN_NAME.exec(named);
  if (parts) return calendarDate(parts[3], monthNamed(parts[2]), parts[1]);
  parts = NAME_THEN_DAY.exec(named);
  return parts ? calendarDate(parts[3], monthNamed(parts[1]), parts[2]) : undefined;
}

/** A date in any common spelling, with or without a time and a zone. */
export function readMoment(text: string, order: DateOrder): Moment | undefined {
  if (text.length > MAX_CHARS) return undefined;
  const clock = text.includes(":") ? TIME.exec(text.replace(/\s/g, " ")) : null;
  const date = readDate(clock ? text.slice(0, clock.index) : text, order);
  if (!date || !clock) return date ? { date } : undefined;

  const [, hours, minutes, seconds = 0, fraction = "", half, utc, sign, zoneHours, zoneMinutes = 0] = clock;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const time =
    ((hour * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
  if (!sign) return utc ? { date, time, offset: 0 } : { date, time };
  return { date, time, offset: (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * 60_000 };
}
