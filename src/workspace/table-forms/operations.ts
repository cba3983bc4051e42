import { z } from "zod";
import { Id, invalid, newId, newSecret, notFound } from "#kernel";
import { ADMINS, type Change, memberTopic, operation, type View } from "#runtime";
import { ItemRef, mayManage, requireEditable, requireItem } from "#workspace/items";
import { requireColumn, type Table, table } from "#workspace/tables";
import { Form, present, Settings, USUAL_CAP } from "./schema.ts";
import { type FormRow, fieldsOf, type StoredField } from "./store.ts";

const MAX_FORMS = 20;

const common = { who: "member", toolset: "workspace", argumentAliases: { table: "id", table_id: "id" } } as const;

const allForms = ({ db }: View, item: Table) =>
  db.selectFrom("table_forms").selectAll().where("table_id", "=", item.id);

/** A member's own, or all of them for whoever manages the table. */
const visibleForms = (view: View, item: Table) =>
  mayManage(view.actor, item) ? allForms(view, item) : allForms(view, item).where("owner", "=", view.actor.name);

async function requireForm(view: View, ref: string, formId: string) {
  const item = await requireItem(view, table, ref);
  const form = await visibleForms(view, item).where("id", "=", formId).executeTakeFirst();
  if (!form) throw notFound("You can see no such form on this table. Take its form_id from list_table_forms.");
  return { item, form };
}

/** A field that the form already has keeps its name, which pages may hold. */
function storedFields(
  { data }: Table,
  wanted: z.output<typeof Settings>["fields"],
  former: StoredField[] = [],
): string {
  const fields = wanted.map(({ column, required }): StoredField => {
    const { key, name } = requireColumn(data.columns, column);
    return { key, required, name: former.find((field) => field.key === key)?.name ?? name };
  });
  const twice = fields.find(({ name }, at) => fields.findIndex((field) => field.name === name) !== at);
  if (twice) throw invalid(`The form would have two fields named ${JSON.stringify(twice.name)}. Leave one out.`);
  return JSON.stringify(fields);
}

function announce({ emit }: Change, verb: string, form: FormRow, item: Table) {
  const audience = [...new Set([memberTopic(form.owner), memberTopic(item.owner), ADMINS])];
  emit(`form.${verb}`, { subject: form.id, audience, data: { table_id: item.id } });
}

export const createTableForm = operation({
  ...common,
  name: "create_table_form",
  summary:
    "Let anyone add rows to a table, and read none. Put the snippet in an HTML artifact or any page, or hand out the url.",
  http: "POST /tables/:id/forms",
  effect: "write",
  creates: true,
  input: z.object({ id: ItemRef, ...Settings.shape }),
  output: Form,
  async run(change, { id, fields, title, hourly_cap = USUAL_CAP }) {
    const item = await requireEditable(change, table, id);
    if ((await allForms(change, item).execute()).length >= MAX_FORMS) {
      throw invalid(`A table may have at most ${MAX_FORMS} forms. Delete one first.`);
    }
    const form: FormRow = {
      id: newId("frm"),
      table_id: item.id,
      owner: change.actor.name,
      token: newSecret("form"),
      title: title ?? item.title,
      fields: storedFields(item, fields),
      hourly_cap,
      is_open: 1,
      submissions: 0,
      created_at: change.now,
    };
    await change.db.insertInto("table_forms").values(form).execute();
    announce(change, "created", form, item);
    return present(change, form, item);
  },
});

export const listTableForms = operation({
  ...common,
  name: "list_table_forms",
  summary: "List a table's public forms: your own, or all of them if the table is yours.",
  http: "GET /tables/:id/forms",
  effect: "read",
  input: z.object({ id: ItemRef }),
  output: z.object({ forms: z.array(Form) }),
  async run(view, { id }) {
    const item = await requireItem(view, table, id);
    const forms = await visibleForms(view, item).orderBy("id").execute();
    return { forms: await Promise.all(forms.map((form) => present(view, form, item))) };
  },
});

export const updateTableForm = operation({
  ...common,
  name: "update_table_form",
  summary: "Close or open a public form, or change its fields, title or cap. Its url stays the same.",
  http: "PATCH /tables/:id/forms/:form_id",
  effect: "write",
  input: z.object({ id: ItemRef, form_id: Id, ...Settings.partial().shape, is_open: z.boolean().optional() }),
  output: Form,
  async run(change, { id, form_id, fields, title, hourly_cap, is_open }) {
    const { item, form: before } = await requireForm(change, id, form_id);
    const changed = {
      title: title ?? before.title,
      fields: fields ? storedFields(item, fields, fieldsOf(before, item)) : before.fields,
      hourly_cap: hourly_cap ?? before.hourly_cap,
      is_open: (is_open ?? before.is_open) ? (1 as const) : (0 as const),
    };
    await change.db.updateTable("table_forms").set(changed).where("id", "=", before.id).execute();
    announce(change, "updated", before, item);
    return present(change, { ...before, ...changed }, item);
  },
});

export const deleteTableForm = operation({
  ...common,
  name: "delete_table_form",
  summary: "Delete a public form for good. The rows that it added stay.",
  http: "DELETE /tables/:id/forms/:form_id",
  effect: "write",
  input: z.object({ id: ItemRef, form_id: Id }),
  output: z.object({ form_id: z.string(), deleted: z.literal(true) }),
  async run(change, { id, form_id }) {
    const { item, form } = await requireForm(change, id, form_id);
    await change.db.deleteFrom("table_forms").where("id", "=", form.id).execute();
    announce(change, "deleted", form, item);
    return { form_id: form.id, deleted: true as const };
  },
});
