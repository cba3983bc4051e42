import { sql } from "kysely";
import { invalid, isoTime, preview } from "#kernel";
import type { View } from "#runtime";
import { inTextOrder, type StoredValue, userTables } from "#storage";
import { isText } from "#workspace/cells";
import { lastDays, type Span, TREND_DAYS } from "#workspace/home";
import { isUntrusted, requireItem } from "#workspace/items";
import { type Column, conditionOf, readTable, requireColumn, type Table, table } from "#workspace/tables";
import { barsIn, byCategory, byDay, DEFAULT_ROWS, dateWithin, type Figures } from "./figures.ts";
import { type Definition, MAX_COLUMNS, type Spec } from "./spec.ts";

const PREVIEW_CHARS = 200;

function measureOf({ data }: Table, { measure = "count", of }: Spec) {
  if (measure === "count") {
    if (of) throw invalid("With spec.of, give spec.measure: sum, avg, min or max.");
    return sql<number | null>`count(*)`;
  }
  if (!of) throw invalid(`The measure ${measure} needs spec.of, a column of numbers.`);
  const { key, name, type } = requireColumn(data.columns, of);
  if (type !== "number" && type !== "integer") {
    throw invalid(`The measure ${measure} needs a column of numbers, and ${JSON.stringify(name)} is ${type}.`);
  }
  const measured = sql<number | null>`${sql.raw(measure)}(cast(${sql.ref(key)} as double precision))`;
  return measure === "sum" ? sql<number | null>`coalesce(${measured}, 0)` : measured;
}

function groupedColumn({ data }: Table, { group_by, days }: Spec): Column {
  if (!group_by) throw invalid("A chart of a table needs spec.group_by, the column whose values are its bars.");
  const column = requireColumn(data.columns, group_by);
  if (days && column.type !== "date" && column.type !== "datetime") {
    throw invalid("With spec.days, spec.group_by must be a column of dates or times.");
  }
  return column;
}

async function matchingRows({ db }: View, { data }: Table, { where }: Spec) {
  const condition = await conditionOf(db, data, { where });
  const all = userTables(db).selectFrom(data.store);
  return { rows: condition ? all.where(condition) : all };
}

async function list(view: View, { id, data }: Table, { where, sort, limit = DEFAULT_ROWS, ...spec }: Spec) {
  const named = spec.columns?.length ? spec.columns : data.columns.slice(0, MAX_COLUMNS).map(({ name }) => name);
  const latestFirst = [{ column: "_id", direction: "desc" as const }];
  const query = { where, columns: named, sort: sort?.length ? sort : latestFirst, limit };
  const { columns, rows, total } = await readTable(view, id, query);
  const short = (cell: unknown) => {
    const value = typeof cell === "object" && cell !== null ? JSON.stringify(cell) : cell;
    return typeof value === "string" ? preview(value, PREVIEW_CHARS) : value;
  };
  const shown = rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, short(cell)])));
  return { columns, rows: shown, more: total > rows.length };
}

async function stat(view: View, item: Table, spec: Spec): Promise<Figures> {
  const value = measureOf(item, spec);
  if (!spec.of) return { value: (await readTable(view, item.id, { where: spec.where, limit: 0 })).total };
  return (await matchingRows(view, item, spec)).rows.select(value.as("value")).executeTakeFirstOrThrow();
}

async function chartByDay(view: View, item: Table, spec: Spec, { key, type }: Column): Promise<Figures> {
  const span = await lastDays(view, spec.days ?? TREND_DAYS);
  const startOf = ({ date, startsAt }: Span["first"]) => (type === "date" ? date : isoTime(startsAt));
  const { rows } = await matchingRows(view, item, spec);
  const points = await rows
    .where(key, ">=", startOf(span.first))
    .where(key, "<", startOf(span.tomorrow))
    .select([dateWithin(span, sql.ref(key), startOf).as("label"), measureOf(item, spec).as("value")])
    .groupBy("label")
    .execute();
  return byDay(span, points, spec.of && spec.measure !== "sum" ? null : 0);
}

function labelOf({ type }: Column, stored: StoredValue): string | null {
  if (stored === null) return null;
  return type === "boolean" ? String(stored === 1) : preview(String(stored), PREVIEW_CHARS);
}

async function chart(view: View, item: Table, spec: Spec): Promise<Figures> {
  const column = groupedColumn(item, spec);
  const { key, type } = column;
  if (type === "datetime" || (type === "date" && spec.days)) return chartByDay(view, item, spec, column);

  // The latest dates, or else the largest values.
  const cell = sql.ref<StoredValue>(key);
  const order =
    type === "date"
      ? sql`${cell} desc nulls last`
      : sql`value desc nulls last, ${isText(type) ? inTextOrder(view.db, cell) : cell} nulls last`;
  const found = await (await matchingRows(view, item, spec)).rows
    .select([cell.as("label"), measureOf(item, spec).as("value")])
    .groupBy(key)
    .orderBy(order)
    .limit(barsIn(spec) + 1)
    .execute();
  const figures = byCategory(
    found.map(({ label, value }) => ({ label: labelOf(column, label), value })),
    spec,
  );
  return type === "date" ? { ...figures, points: figures.points?.toReversed() } : figures;
}

function tableIn(view: View, spec: Spec): Promise<Table> {
  if (!spec.table) throw invalid("A widget of a table needs spec.table, its name or id.");
  return requireItem(view, table, spec.table);
}

/** Reads no row: it runs inside a write, which every other writer waits for. */
export async function checkAgainstTable(view: View, { type, spec }: Definition): Promise<void> {
  const item = await tableIn(view, spec);
  await conditionOf(view.db, item.data, { where: spec.where });
  await readTable(view, item.id, { columns: spec.columns, sort: spec.sort, row_ids: [], limit: 0 });
  measureOf(item, spec);
  if (type === "chart") groupedColumn(item, spec);
}

export async function fromTable(view: View, { type, spec }: Definition): Promise<Figures> {
  const item = await tableIn(view, spec);
  return { ...(await { stat, list, chart }[type](view, item, spec)), untrusted: isUntrusted(view.actor, item) };
}
