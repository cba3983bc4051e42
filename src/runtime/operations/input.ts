import type { z } from "zod";
import { invalid, type OperationSpec, tooLong, wellFormed } from "#kernel";
import { type JsonSchema, publishedSchema } from "./published.ts";

const MAX_NESTING = 32;
const REPORTED_PROBLEMS = 5;

export type Arguments = Record<string, unknown>;

export const isRecord = (value: unknown): value is Arguments =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isBlank = (value: unknown) => value === undefined || value === null || value === "";

/** Accepts what models and query strings really send, then validates it strictly. */
export const parseInput = (operation: OperationSpec, given: Arguments): Arguments =>
  validate(operation.input, withAliases(operation, given));

export function withAliases(operation: OperationSpec, given: Arguments): Arguments {
  const named = { ...given };
  if (operation.origin) {
    // Its arguments go on to an outside service, which must get them as they were given, without ours.
    for (const ours of ["as_agent", "idempotency_key"]) if (!(ours in operation.input.shape)) delete named[ours];
  } else {
    for (const [alias, name] of Object.entries({ body: "text", ...operation.argumentAliases })) {
      if (isBlank(named[name]) && !isBlank(named[alias])) named[name] = named[alias];
    }
  }
  return named;
}

const parse = <Shape extends z.ZodType>(shape: Shape, value: unknown) =>
  shape.safeParse(conform(value, publishedSchema(shape), 0), { error: explain });

export interface Problem {
  field: string;
  message: string;
}

/** All that `validate` would object to, for a caller that reports it field by field. */
export const problemsOf = (shape: z.ZodType, value: unknown): Problem[] =>
  parse(shape, value).error?.issues.map(({ path, message }) => ({ field: path.join("."), message })) ?? [];

/** Also for a part of the input whose shape depends on another part. `path` names it in errors. */
export function validate<Shape extends z.ZodType>(shape: Shape, value: unknown, path: string[] = []): z.output<Shape> {
  const parsed = parse(shape, value);
  if (parsed.success) return parsed.data;

  const { issues } = parsed.error;
  const problems = issues
    .slice(0, REPORTED_PROBLEMS)
    .map((issue) => `${[...path, ...issue.path].join(".")} ${issue.message}`.trim());
  const isTooLong = issues.every((issue) => issue.code === "too_big" && issue.origin === "string");
  throw (isTooLong ? tooLong : invalid)(`${problems.join("; ")}. Correct that and try again.`);
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const unit = (origin: string) => ({ string: " characters", array: " items" })[origin] ?? "";
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      return `must be ${{ string: "text", int: "a whole number", record: "an object", object: "an object", array: "a list" }[issue.expected as string] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "too_big":
      return `must be at most ${issue.maximum}${unit(issue.origin)}`;
    case "too_small":
      return unit(issue.origin) && issue.minimum === 1
        ? "must not be empty"
        : `must be at least ${issue.minimum}${unit(issue.origin)}`;
    default:
      return undefined;
  }
}

/** Nudges a value towards its schema, and makes every string storable. Text is never reinterpreted. */
function conform(given: unknown, schema: JsonSchema | undefined, depth: number): unknown {
  if (depth > MAX_NESTING) throw invalid(`Arguments may nest at most ${MAX_NESTING} levels deep.`);
  const value = typeof given === "string" && schema?.type && schema.type !== "string" ? decode(given, schema) : given;

  if (typeof value === "string") return wellFormed(value);
  if (Array.isArray(value))
    return value.map((item) => conform(item, schema?.items as JsonSchema | undefined, depth + 1));
  if (!isRecord(value)) return value;

  const entries: [string, unknown][] = [];
  for (const [name, item] of Object.entries(value)) {
    const property = schema?.properties && Object.hasOwn(schema.properties, name) ? schema.properties[name] : undefined;
    if (property && isBlank(item) && !schema?.required?.includes(name)) continue;
    entries.push([wellFormed(name), conform(item, property as JsonSchema | undefined, depth + 1)]);
  }
  return Object.fromEntries(entries);
}

function decode(text: string, { type }: JsonSchema): unknown {
  let value: unknown = text;
  try {
    value = JSON.parse(type === "boolean" ? text.toLowerCase() : text) ?? undefined;
  } catch {
    // Not JSON: validation says what was expected.
  }
  if (type === "boolean" && (value === 0 || value === 1)) return value === 1;
  if (type === "object" && value !== undefined && !isRecord(value)) return text;
  return type === "array" && value !== undefined && !Array.isArray(value) ? [text] : value;
}
