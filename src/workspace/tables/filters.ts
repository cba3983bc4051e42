import { type Expression, type SqlBool, sql } from "kysely";
import { z } from "zod";
import { invalid } from "#kernel";
import { type Db, holdsText, inTextOrder } from "#storage";
import { isText, MAX_COLUMNS } from "#workspace/cells";
import { workspaceTimeZone } from "#workspace/preferences";
import { ID_COLUMN, requireColumn } from "./columns.ts";
import type { Column, TableData } from "./kind.ts";
import { Cells, ColumnRef, common } from "./schema.ts";
import { toStored } from "./values.ts";

const MAX_CONDITIONS = 20;
const MAX_PATTERN_CHARS = 200;
export const MAX_ROWS_AT_ONCE = 5000;

const SIGNS = { lt: "<", lte: "<=", gt: ">", gte: ">=" } as const;
const OPS = [
  "eq",
  "ne",
  "lt",
  "lte",
  "gt",
  "gte",
  "contains",
  "starts_with",
  "in",
  "is_empty",
  "is_not_empty",
] as const;
const Scalar = z.union([z.string(), z.number(), z.boolean()], "must be text, a number, true or false");

// Strict, because a misspelt `op` would otherwise mean `eq`, and a write would reach other rows than were meant.
const Condition = z.strictObject({
  column: ColumnRef,
  op: z.enum(OPS).default("eq").describe("Default eq. contains and starts_with ignore case"),
  value: Scalar.optional().describe("Read as the column's type"),
  values: z.array(Scalar).max(500).optional().describe("For in: up to 500"),
});
type Condition = Omit<z.output<typeof Condition>, "value"> & { value?: unknown };

/** Spread into an input. A row must meet all that is given. */
export const Filter = {
  match: Cells.optional().describe('Columns that must equal these values, as {"status": "open"}'),
  where: z
    .array(Condition)
    .max(MAX_CONDITIONS)
    .optional()
    .describe(`Up to ${MAX_CONDITIONS} conditions, which must all hold`),
  row_ids: z.array(z.int()).max(MAX_ROWS_AT_ONCE).optional().describe("Only the rows with these _id values"),
};
export type Filter = z.output<z.ZodObject<typeof Filter>>;

/** For every operation with a filter, so that a write reaches the rows that the same query showed. */
export const filterAliases = { ...common.argumentAliases, filters: "where" };

export const Sort = z
  .array(z.strictObject({ column: ColumnRef, direction: z.enum(["asc", "desc"]).default("asc") }))
  .max(5)
  .optional()
  .describe("Up to 5 columns. Empty cells come last, and ties in the order of _id");

const columnIn = ({ columns }: TableData, name: string) => requireColumn([...columns, ID_COLUMN], name);

const inOrder = (db: Db, { type }: Column, value: Expression<unknown>) =>
  isText(type) ? inTextOrder(db, value) : value;

function toSql(db: Db, column: Column, { op, value, values }: Condition, timeZone: string): Expression<SqlBool> {
  const cell = sql.ref(column.key);
  function refuse(why: string): never {
    throw invalid(`The condition ${op} on ${JSON.stringify(column.name)} ${why}.`);
  }
  const read = (given: unknown, as = column) =>
    toStored(as, given, { timeZone }) ?? refuse("needs a value. For empty cells, use is_empty or is_not_empty");

  switch (op) {
    case "is_empty":
      return sql`${cell} is null`;
    case "is_not_empty":
      return sql`${cell} is not null`;
    case "eq":
      return sql`${cell} = ${read(value)}`;
    case "ne":
      return sql`${cell} is distinct from ${read(value)}`;
    case "in":
      if (!values) refuse("needs values, a list");
      return values.length > 0 ? sql`${cell} in (${sql.join(values.map((each) => read(each)))})` : sql`1 = 0`;
    case "contains":
    case "starts_with": {
      if (!isText(column.type) && column.type !== "json") refuse(`needs a column of text, and this is ${column.type}`);
      const part = String(read(value, { ...column, type: "text" }));
      if (part.length > MAX_PATTERN_CHARS) refuse(`takes at most ${MAX_PATTERN_CHARS} characters`);
      return holdsText(db, cell, part, op === "starts_with");
    }
    default:
      if (column.type === "json") refuse("needs a column that has an order, and JSON has none");
      return sql`${inOrder(db, column, cell)} ${sql.raw(SIGNS[op])} ${inOrder(db, column, sql.val(read(value)))}`;
  }
}

/** Undefined when nothing narrows the table. */
export async function conditionOf(db: Db, data: TableData, { match = {}, where = [], row_ids }: Filter) {
  const conditions: Condition[] = [
    ...Object.entries(match).map(([column, value]) => ({
      column,
      op: value === null || value === "" ? ("is_empty" as const) : ("eq" as const),
      value,
    })),
    ...where,
    ...(row_ids ? [{ column: ID_COLUMN.name, op: "in" as const, values: row_ids }] : []),
  ];
  if (conditions.length === 0) return undefined;
  if (Object.keys(match).length > MAX_COLUMNS) throw invalid(`match may name at most ${MAX_COLUMNS} columns.`);
  const timeZone = await workspaceTimeZone(db);
  const parts = conditions.map((condition) => toSql(db, columnIn(data, condition.column), condition, timeZone));
  return sql<SqlBool>`${sql.join(parts, sql` and `)}`;
}

export function orderOf(db: Db, data: TableData, sort: z.output<typeof Sort> = []) {
  const terms = sort.map(({ column: name, direction }) => {
    const column = columnIn(data, name);
    const cell = inOrder(db, column.type === "json" ? { ...column, type: "text" } : column, sql.ref(column.key));
    // Without `nulls last`, the key's own index serves in either direction.
    return sql`${cell} ${sql.raw(direction)} ${sql.raw(column === ID_COLUMN ? "" : "nulls last")}`;
  });
  return sql.join([...terms, sql.ref(ID_COLUMN.key)]);
}
