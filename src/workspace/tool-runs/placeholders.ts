import { invalid, preview, tooLong } from "#kernel";
import { isRecord, type JsonSchema, type Result } from "#runtime";

/** `{{prev}}`, `{{prev.id}}`, `{{prev.todos.0.title}}` or `{{prev.todos[0].title}}`. */
const PLACEHOLDER = /\{\{ *prev([.[][^{}]{0,200})? *\}\}/g;
const ONLY_A_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);
/** As much as a request may hold, so that repeating a placeholder cannot build more than could be sent. */
const MAX_FILLED_CHARS = 2 * 1024 * 1024;

function valueAt(previous: Result, path: string): unknown {
  let value: unknown = previous;
  let reached = "prev";
  for (const key of path.trim().match(/[^.[\]]+/g) ?? []) {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
    if (!keys.includes(key)) {
      const has = Array.isArray(value)
        ? `is a list of ${keys.length}`
        : `has ${preview(keys.join(", "), 300) || "no fields"}`;
      throw invalid(`{{prev${path}}} names nothing: ${reached} ${has}. Correct the path.`);
    }
    value = (value as Result)[key];
    reached += `.${key}`;
  }
  return value;
}

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value ?? null));

/**
 * A step's input with the previous result filled in. A placeholder that stands alone keeps its value's type, unless
 * the tool wants text there. What is filled in is never searched for placeholders itself.
 */
export function fillIn(input: Result, previous: Result | undefined, schema: JsonSchema | undefined): Result {
  let filledChars = 0;

  function take(path = "") {
    if (!previous) throw invalid("The first step has no previous result for {{prev}}.");
    const value = valueAt(previous, path);
    filledChars += asText(value).length;
    if (filledChars > MAX_FILLED_CHARS) {
      throw tooLong(`{{prev}} may add at most ${MAX_FILLED_CHARS} characters to a step. Name a part of the result.`);
    }
    return value;
  }

  function fill(value: unknown, wanted: JsonSchema | undefined): unknown {
    if (Array.isArray(value)) return value.map((item) => fill(item, wanted?.items as JsonSchema | undefined));
    if (isRecord(value)) {
      const fields = Object.entries(value);
      return Object.fromEntries(
        fields.map(([name, item]) => [name, fill(item, wanted?.properties?.[name] as JsonSchema)]),
      );
    }
    if (typeof value !== "string") return value;
    const alone = ONLY_A_PLACEHOLDER.exec(value);
    if (!alone) return value.replace(PLACEHOLDER, (_, path) => asText(take(path) ?? ""));
    const taken = take(alone[1]);
    return wanted?.type === "string" && taken !== null ? asText(taken) : taken;
  }

  return fill(input, schema) as Result;
}
