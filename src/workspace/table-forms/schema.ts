import { z } from "zod";
import { isoTime } from "#kernel";
import type { View } from "#runtime";
import { MAX_COLUMNS } from "#workspace/cells";
import { isUntrusted, Title } from "#workspace/items";
import { ColumnRef, type Table } from "#workspace/tables";
import { addressOf, snippetOf } from "./snippet.ts";
import { type FormRow, fieldsOf } from "./store.ts";
import { tableBehind } from "./submitting.ts";

export const USUAL_CAP = 60;
const MAX_CAP = 10_000;

export const Settings = z.object({
  fields: z
    .array(z.object({ column: ColumnRef, required: z.boolean().default(false) }))
    .min(1)
    .max(MAX_COLUMNS)
    .describe("The only columns that a visitor can fill"),
  title: Title.optional().describe("Visitors see it. Default: the table's name"),
  hourly_cap: z
    .int()
    .min(1)
    .max(MAX_CAP)
    .optional()
    .describe(`Submissions in any hour: 1-${MAX_CAP}, default ${USUAL_CAP}`),
});

export const Form = z.object({
  form_id: z.string(),
  table_id: z.string(),
  title: z.string(),
  owner: z.string(),
  fields: z.array(z.object({ name: z.string(), column: z.string(), required: z.boolean() })),
  hourly_cap: z.int(),
  is_open: z.boolean(),
  /** False once its owner may no longer add rows. */
  owner_may_write: z.boolean(),
  submissions: z.int(),
  url: z.string(),
  snippet: z.string(),
  created_at: z.string(),
  untrusted: z.boolean(),
});

export async function present(view: View, form: FormRow, item: Table) {
  const fields = fieldsOf(form, item);
  return {
    ...form,
    form_id: form.id,
    fields: fields.map((field) => ({ ...field, column: field.column.name })),
    is_open: form.is_open === 1,
    owner_may_write: (await tableBehind(view, form)) !== undefined,
    url: addressOf(view.settings, form),
    snippet: snippetOf(view.settings, form, fields),
    created_at: isoTime(form.created_at),
    untrusted: form.owner !== view.actor.name || isUntrusted(view.actor, item),
  };
}
