import type { Output } from "../api/client.ts";

export type Widget = Output<"GET /widgets">["widgets"][number];
export type Definition = Pick<Widget, "type" | "source" | "spec">;
export type Spec = Definition["spec"];
export type Figures = Output<"GET /widget-preview">;

export const TYPES = { stat: "Number", list: "List", chart: "Chart" };

/** `kind` starts the names of the events that change it. */
export const SOURCES = {
  todos: { label: "To-dos", kind: "todo" },
  artifacts: { label: "Artifacts", kind: "artifact" },
  files: { label: "Files", kind: "file" },
  links: { label: "Links", kind: "link" },
  collections: { label: "Collections", kind: "collection" },
  terms: { label: "Terms", kind: "term" },
  activity: { label: "Activity", kind: "activity" },
  table: { label: "A table", kind: "table" },
} satisfies Record<Definition["source"], unknown>;

const MINUTE = 60_000;
/** Every event changes activity, so a busy bus would have it read without a pause. */
export const ACTIVITY_EVERY_MS = 10_000;

export function freshnessOf({ source, spec }: Definition) {
  const changedBy = ["preferences", SOURCES[source].kind, ...(spec.collection ? ["collection"] : [])];
  // Days pass without an event.
  return { changedBy, everyMs: source === "activity" ? ACTIVITY_EVERY_MS : 5 * MINUTE };
}

export const spanInWords = (days: number) => (days === 1 ? "Today" : `Last ${days} days`);

/** Keeps the filters, and drops what belonged to the old type. */
export function withType({ source, spec }: Definition, type: Definition["type"]): Definition {
  const { group_by: _group, limit: _limit, sort: _sort, columns: _columns, measure, of, days, ...filters } = spec;
  const measured = type === "list" ? {} : { measure, of };
  return { type, source, spec: source === "table" ? { ...filters, ...measured } : { ...filters, days } };
}
