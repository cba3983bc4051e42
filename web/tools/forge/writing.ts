import type { Output } from "../../api/client.ts";
import { jsonIn } from "../code.ts";

export type Saved = Output<"GET /functions/:name">;

/** A function as its fields hold it, which need not be JSON yet. */
export type Writing = Record<"name" | "description" | "source" | "schema", string> & { draftId?: string };

export const BLANK: Writing = {
  name: "",
  description: "",
  source: "async function handler(input) {\n  return input;\n}\n",
  schema: "",
};

export const asField = (json: object) => (Object.keys(json).length === 0 ? "" : JSON.stringify(json, null, 2));

export const writingOf = ({
  name,
  description,
  source,
  input_schema,
}: Pick<Saved, "name" | "description" | "source" | "input_schema">): Writing => ({
  name,
  description,
  source,
  schema: asField(input_schema),
});

export const codeOf = ({ source, schema }: Writing) => ({ source, input_schema: jsonIn(schema, "The arguments") });

export const differ = (one: Writing, other: Writing) =>
  (["name", "description", "source", "schema"] as const).some((field) => one[field] !== other[field]);
