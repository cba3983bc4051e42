import { z } from "zod";
import { valueAt } from "./templates.ts";

const MAX_FIELDS = 20;
const MAX_VALUES = 50;

const Value = z.union([z.string().max(500), z.number(), z.boolean(), z.null()]);
const Field = z.union([Value, z.array(Value).min(1).max(MAX_VALUES)], "must be a plain value, or a list of them");

/** Every field must have its value, or one of its list of values. */
export const Match = z
  .record(z.string().min(1).max(200), z.unknown())
  .pipe(z.record(z.string(), Field))
  .refine((match) => Object.keys(match).length <= MAX_FIELDS, `may name at most ${MAX_FIELDS} fields`);
export type Match = z.output<typeof Match>;

/** As text, because a form cannot tell 7 from "7". */
export const acceptedBy = (wanted: Match[string]) => [wanted].flat().map(String);

/** A field's name may be a path, such as `workflow_run.conclusion`. */
export const fieldOf = (facts: object, field: string) => {
  const value = valueAt(facts, field.split("."));
  return typeof value === "object" ? JSON.stringify(value) : String(value);
};

export const matches = (match: Match | undefined, facts: object) =>
  Object.entries(match ?? {}).every(([field, wanted]) => acceptedBy(wanted).includes(fieldOf(facts, field)));

export function describeMatch(match: Match | undefined): string {
  const conditions = Object.entries(match ?? {}).map(
    ([field, wanted]) => `${field} is ${acceptedBy(wanted).join(" or ")}`,
  );
  return conditions.length > 0 ? `, if ${conditions.join(" and ")}` : "";
}
