// A day is its text, such as 2027-01-31. Sums are done in UTC, where every day is as long as the next.
const DAY_MS = 86_400_000;

export const addDays = (day: string, days: number) =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** The first day of the month that many months from this day's. */
export function addMonths(day: string, months: number): string {
  const date = new Date(day);
  date.setUTCMonth(date.getUTCMonth() + months, 1);
  return date.toISOString().slice(0, 10);
}

/** The whole weeks, from Monday, that hold this day's month. */
export function daysAround(day: string): string[] {
  const first = addMonths(day, 0);
  const start = addDays(first, -((new Date(first).getUTCDay() + 6) % 7));
  const weeks = Math.ceil((Date.parse(addMonths(day, 1)) - Date.parse(start)) / DAY_MS / 7);
  return Array.from({ length: weeks * 7 }, (_, index) => addDays(start, index));
}

export const formatDay = (day: string, parts: Intl.DateTimeFormatOptions) =>
  new Date(day).toLocaleDateString("en", { ...parts, timeZone: "UTC" });

export function nameOfDay(day: string, today: string): string {
  if (day === today) return "Today";
  if (day === addDays(today, 1)) return "Tomorrow";
  if (day === addDays(today, -1)) return "Yesterday";
  const isThisYear = day.slice(0, 4) === today.slice(0, 4);
  return formatDay(day, { month: "short", day: "numeric", year: isThisYear ? undefined : "numeric" });
}
