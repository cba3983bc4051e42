import type { Flag } from "#storage";
import type { Column, Table } from "#workspace/tables";

export interface FormRow {
  id: string;
  table_id: string;
  owner: string;
  /** In its address. It stands in a public page, so it is no secret and is not hashed. */
  token: string;
  title: string;
  /** JSON of `StoredField[]`. */
  fields: string;
  hourly_cap: number;
  is_open: Flag;
  submissions: number;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    table_forms: FormRow;
    /** For the cap. A form's next submission removes those that are over an hour old. */
    form_submissions: { seq: number; form_id: string; created_at: number };
  }
}

export interface StoredField {
  /** The column's name when the field was made. Pages already hold it, so it outlives a renaming. */
  name: string;
  key: string;
  required: boolean;
}

export type Field = StoredField & { column: Column };

/** Those whose column still exists. */
export const fieldsOf = (form: FormRow, { data }: Table): Field[] =>
  (JSON.parse(form.fields) as StoredField[]).flatMap((field) => {
    const column = data.columns.find(({ key }) => key === field.key);
    return column ? [{ ...field, column }] : [];
  });
