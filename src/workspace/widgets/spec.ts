// What a widget may ask for. It is data, never a query: each source reads only the fields that are listed for it here.
import { z } from "zod";
import { Area } from "#bus/activity";
import { invalid } from "#kernel";
import { MAX_DAYS } from "#workspace/home";
import { ColumnRef, Query } from "#workspace/tables";
import { Lane } from "#workspace/todos";

const MAX_SHOWN = 20;
/** A preview carries it in a URL, where each byte can become three. */
const MAX_SPEC_BYTES = 2500;
export const MAX_COLUMNS = 5;

export const ITEM_SOURCES = ["todos", "artifacts", "files", "links", "collections", "terms"] as const;

const Ref = z.string().trim().min(1).max(300);

const fields = {
  status: z
    .enum(["open", ...Lane.options])
    .optional()
    .describe("todos: a lane, or open for all but done"),
  overdue: z.boolean().optional().describe("todos: only those that are overdue"),
  mine: z.boolean().optional().describe("Only what the viewer owns, or in activity did"),
  days: z.int().min(1).max(MAX_DAYS).optional().describe(`Only what was added in the last 1-${MAX_DAYS} days`),
  collection: Ref.optional().describe("Only items in this collection, by name or id"),
  q: Ref.optional().describe("Only items with this in their title"),
  area: Area.optional().describe("activity: only this area"),
  table: Ref.optional().describe("table: its name or id"),
  where: Query.shape.where.describe("table: conditions, as in query_table"),
  sort: Query.shape.sort.describe("A list of a table: its order"),
  columns: z.array(ColumnRef).max(MAX_COLUMNS).optional().describe(`A list of a table: up to ${MAX_COLUMNS} columns`),
  group_by: ColumnRef.optional().describe(
    "A chart's bars: day (the default) or owner; status for todos; day, actor or area for activity; a table's column",
  ),
  measure: z
    .enum(["count", "sum", "avg", "min", "max"])
    .optional()
    .describe("A stat or chart of a table. Default count"),
  of: ColumnRef.optional().describe("The column of numbers to measure"),
  limit: z.int().min(1).max(MAX_SHOWN).optional().describe(`Rows of a list or bars of a chart, 1-${MAX_SHOWN}`),
};

// Strict, because a widget that ignored a misspelt filter would show a wrong figure for ever.
export const Spec = z.strictObject(fields, {
  error: (issue) =>
    issue.code === "unrecognized_keys" ? `takes only these fields: ${Object.keys(fields).join(", ")}` : undefined,
});
export type Spec = z.output<typeof Spec>;

export const Definition = z.object({
  type: z.enum(["stat", "list", "chart"]).describe("stat is one number, list a few rows, chart bars"),
  source: z.enum([...ITEM_SOURCES, "activity", "table"]).describe("What it reads. table is the rows of spec.table"),
  spec: Spec.default({}),
});
export type Definition = z.output<typeof Definition>;

function fieldsOf({ type, source }: Definition): (keyof Spec)[] {
  const ofType = { stat: [], list: ["limit"], chart: ["group_by", "limit"] } as const;
  switch (source) {
    case "table":
      if (type === "list") return ["table", "where", "sort", "columns", "limit"];
      return ["table", "where", "measure", "of", ...ofType[type], ...(type === "chart" ? ["days" as const] : [])];
    case "activity":
      return ["area", "mine", "days", ...ofType[type]];
    case "todos":
      return ["status", "overdue", "mine", "days", "collection", "q", ...ofType[type]];
    case "collections":
      return ["mine", "days", "q", ...ofType[type]];
    default:
      return ["mine", "days", "collection", "q", ...ofType[type]];
  }
}

const GROUPINGS = {
  todos: ["day", "owner", "status"],
  activity: ["day", "actor", "area"],
  otherItems: ["day", "owner"],
} as const;

/** For every source but a table, which is grouped by its own columns. */
export function groupingIn({ source, spec: { group_by = "day" } }: Definition) {
  const choices = GROUPINGS[source === "todos" || source === "activity" ? source : "otherItems"];
  const chosen = choices.find((name) => name === group_by.toLowerCase());
  if (!chosen) throw invalid(`For ${source}, spec.group_by must be one of: ${choices.join(", ")}.`);
  return chosen;
}

export function checkFields(definition: Definition): void {
  const { type, source, spec } = definition;
  const allowed: string[] = fieldsOf(definition);
  const stray = Object.entries(spec).find(([name, value]) => value !== false && !allowed.includes(name));
  if (stray) throw invalid(`A ${type} of ${source} takes no spec.${stray[0]}. It takes: ${allowed.join(", ")}.`);
  if (source !== "table") groupingIn(definition);
  if (Buffer.byteLength(JSON.stringify(spec)) > MAX_SPEC_BYTES) {
    throw invalid(`A spec may be at most ${MAX_SPEC_BYTES} bytes as JSON. Use fewer or shorter conditions.`);
  }
}
