// What a source answers, and the ways of charting that sources share.
import { type Expression, sql } from "kysely";
import { z } from "zod";
import { TitledEvent } from "#bus/activity";
import { Incomplete, type Span } from "#workspace/home";
import { Cells, ShownColumn } from "#workspace/tables";
import { Lane } from "#workspace/todos";
import type { Spec } from "./spec.ts";

export const DEFAULT_ROWS = 5;
const DEFAULT_BARS = 8;

const Point = z.object({ label: z.string().nullable(), value: z.number().nullable() });
type Point = z.output<typeof Point>;

const Entry = z.object({
  id: z.string(),
  kind: z.string(),
  title: z.string(),
  owner: z.string(),
  updated_at: z.string(),
  status: Lane.optional(),
  untrusted: z.boolean(),
});

export const Figures = z.object({
  value: z.number().nullable().optional().describe("Of a stat. Null is the average, least or most of nothing"),
  points: z.array(Point).optional().describe("Of a chart. A null label stands for empty cells"),
  axis: z.enum(["days", "categories"]).optional(),
  items: z.array(Entry).optional(),
  events: z.array(TitledEvent).optional(),
  columns: z.array(ShownColumn).optional(),
  rows: z.array(Cells).optional(),
  more: z.boolean().optional().describe("Rows or bars were left out"),
  days: z.int().optional().describe("How many days it covers, today included"),
  incomplete: Incomplete.optional(),
  problem: z.string().optional().describe("Why there are no figures: its source is gone, changed or hidden"),
  untrusted: z.boolean().optional(),
});
export type Figures = z.input<typeof Figures>;

export const barsIn = ({ limit = DEFAULT_BARS }: Spec) => limit;

/** The first of these points, in the order given. */
export const byCategory = (points: Point[], spec: Spec): Figures => ({
  axis: "categories",
  points: points.slice(0, barsIn(spec)),
  more: points.length > barsIn(spec),
});

/** A point for each day, also for those that the given ones leave out. */
export function byDay({ days }: Span, points: Point[], otherwise: number | null = 0): Figures {
  const values = new Map(points.map(({ label, value }) => [label, value]));
  return {
    axis: "days",
    days: days.length,
    points: days.map(({ date }) => ({ label: date, value: values.get(date) ?? otherwise })),
  };
}

/** Sums tallies by a label, the largest first. */
export function summed<Tally extends { total: number }>(tallies: Tally[], labelOf: (tally: Tally) => string): Point[] {
  const sums = new Map<string, number>();
  for (const tally of tallies) sums.set(labelOf(tally), (sums.get(labelOf(tally)) ?? 0) + tally.total);
  return [...sums]
    .map(([label, value]) => ({ label, value }))
    .sort((one, other) => other.value - one.value || one.label.localeCompare(other.label));
}

/** The date on which a moment within the span falls. SQLite knows no time zones, so each day's start is spelled out. */
export function dateWithin({ days }: Span, moment: Expression<unknown>, startOf: (day: Span["first"]) => unknown) {
  const cases = days.toReversed().map((day) => sql`when ${moment} >= ${startOf(day)} then ${sql.lit(day.date)}`);
  return sql<string>`case ${sql.join(cases, sql` `)} end`;
}
