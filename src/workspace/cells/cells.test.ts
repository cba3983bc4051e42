import fc from "fast-check";
import { expect, test } from "vitest";
import { readerFor, readMoment, readNumber } from "./index.ts";

const QUICK = { seed: 9, numRuns: 100 };

test.each([
  ["en-US", "point"],
  ["en-IN", "point"],
  ["de-CH", "point"],
  ["de-DE", "comma"],
  ["fr-FR", "comma"],
  ["sv-SE", "comma"],
])("a number as %s writes it reads back as itself", (locale, decimal) => {
  const { format } = new Intl.NumberFormat(locale);
  const amounts = fc.integer().map((cents) => cents / 100);
  fc.assert(
    fc.property(amounts, (amount) => readNumber(format(amount), decimal) === amount),
    QUICK,
  );
});

test.each(["007", "9007199254740993", "1,23", "1.2.3", "12 34", "0x1F", "10²", "1e999", "-", "."])(
  "%s is no number",
  (text) => {
    expect(readNumber(text, "point")).toBeUndefined();
  },
);

test.each([
  ["en-US", "month_first", {}],
  ["en-GB", "day_first", {}],
  ["de-DE", "month_first", {}],
  ["ja-JP", "day_first", {}],
  ["en-US", "day_first", { dateStyle: "full" }],
  ["en-GB", "month_first", { dateStyle: "medium" }],
  ["en-US", "month_first", { dateStyle: "short", timeStyle: "medium" }],
])("a date as %s writes it reads back as itself (%s, %j)", (locale, order, style) => {
  const { format } = new Intl.DateTimeFormat(locale, { ...style, timeZone: "UTC" });
  const dates = fc.date({ min: new Date("1950-01-01"), max: new Date("2049-12-31"), noInvalidDate: true });
  fc.assert(
    fc.property(dates, (date) => readMoment(format(date), order)?.date === date.toISOString().slice(0, 10)),
    QUICK,
  );
});

test.each([
  ["2026-03-08 01:59", "2026-03-08T06:59:00.000Z"],
  // The clocks skip this time, and repeat the one in November.
  ["2026-03-08 02:30", "2026-03-08T07:30:00.000Z"],
  ["2026-03-08 03:00", "2026-03-08T07:00:00.000Z"],
  ["2026-11-01 01:30", "2026-11-01T05:30:00.000Z"],
  ["2026-11-01 12:00 AM", "2026-11-01T04:00:00.000Z"],
  ["2026-11-01 02:00", "2026-11-01T07:00:00.000Z"],
])("%s in New York is %s", (text, instant) => {
  expect(readerFor("datetime", { dateOrder: "day_first", timeZone: "America/New_York" })(text)).toBe(instant);
});
