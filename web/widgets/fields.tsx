import { useState } from "react";
import { useRead } from "../api/operations.ts";
import { TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { useSettled } from "../ui/settled.ts";
import { Choice } from "./choice.tsx";
import { type Definition, freshnessOf, SOURCES, type Spec, TYPES, type Widget, withType } from "./definition.ts";
import { ShownFigures } from "./figures.tsx";
import { ItemFields } from "./item-fields.tsx";
import { TableFields } from "./table-fields.tsx";

const FIRST: Definition = { type: "stat", source: "todos", spec: {} };
const SOURCE_OPTIONS = Object.entries(SOURCES).map(
  ([name, { label }]) => [name as Definition["source"], label] as const,
);

/** What the form still waits for, in its own words. */
function missingFrom({ type, source, spec }: Definition): string | undefined {
  if (source !== "table") return undefined;
  if (!spec.table) return "Choose a table.";
  const isUnfilled = spec.where?.some(({ op, value }) => value === "" && !op.endsWith("_empty"));
  if (isUnfilled) return "Give each condition a value.";
  return type === "chart" && !spec.group_by ? "Choose a column to group by." : undefined;
}

function Preview({ json }: { json: string }) {
  const definition: Definition = JSON.parse(useSettled(json));
  const problem = missingFrom(definition);
  const options = { ...freshnessOf(definition), keepPrevious: true, enabled: !problem };
  const read = useRead("GET /widget-preview", definition, options);
  return (
    <section aria-label="Preview" className="card flex flex-col gap-1.5 bg-surface p-4">
      <h3 className="text-[13px] font-medium text-muted">Preview</h3>
      <ShownFigures label="Preview" read={problem ? { error: new Error(problem) } : read} />
    </section>
  );
}

/** Read them with `widgetIn`. */
export function WidgetFields({ from }: { from?: Widget }) {
  const [{ type, source, spec }, define] = useState<Definition>(from ?? FIRST);
  const definition = { type, source, spec };
  const change = (fields: Spec) => define({ type, source, spec: { ...spec, ...fields } });
  const json = JSON.stringify(definition);
  return (
    <>
      <TextField label="Title" name="title" defaultValue={from?.title} maxLength={300} required autoFocus={!from} />
      <div className="grid grid-cols-2 gap-3 md:grid-cols-3">
        <Choice
          label="Show"
          value={type}
          options={Object.entries(TYPES) as [Definition["type"], string][]}
          onChange={(chosen) => define(withType(definition, chosen))}
        />
        <Choice
          label="From"
          value={source}
          options={SOURCE_OPTIONS}
          onChange={(chosen) => define({ type, source: chosen, spec: {} })}
        />
        {source === "table" ? (
          <TableFields {...definition} change={change} onTable={(table) => define({ type, source, spec: { table } })} />
        ) : (
          <ItemFields key={source} {...definition} change={change} />
        )}
      </div>
      <input type="hidden" name="definition" value={json} />
      <Preview json={json} />
    </>
  );
}

export function widgetIn({ text }: Values): Definition & { title: string } {
  const definition: Definition = JSON.parse(text("definition"));
  const missing = missingFrom(definition);
  if (missing) throw new Error(missing);
  return { title: text("title"), ...definition };
}
