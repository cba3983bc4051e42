import { invalid, preview, tooLong } from "#kernel";
import { isRecord, type JsonSchema, type Result } from "#runtime";

/** As much as a request may hold, so that repeating a placeholder cannot build more than could be sent. */
const MAX_FILLED_CHARS = 2 * 1024 * 1024;

export const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value ?? null));

/** Gives the value at a placeholder's path, such as the keys `todos` and `0` of `{{prev.todos[0]}}`. */
type LookUp = (keys: string[], path: string) => unknown;

/**
 * Fills in `{{name}}`, `{{name.id}}`, `{{name.todos.0.title}}` and `{{name.todos[0].title}}`. A placeholder that stands
 * alone keeps its value's type, unless `schema` wants text there. What is filled in is never searched itself.
 */
export function placeholders(...names: [string, ...string[]]) {
  const anywhere = new RegExp(String.raw`\{\{ *(?:${names.join("|")})([.[][^{}]{0,200})? *\}\}`, "g");
  const standingAlone = new RegExp(`^${anywhere.source}$`);

  return (template: unknown, schema: JsonSchema | undefined, lookUp: LookUp): unknown => {
    let filledChars = 0;

    function take(path = "") {
      const value = lookUp(path.trim().match(/[^.[\]]+/g) ?? [], path);
      filledChars += asText(value).length;
      if (filledChars <= MAX_FILLED_CHARS) return value;
      throw tooLong(`{{${names[0]}}} may add at most ${MAX_FILLED_CHARS} characters to a step. Name a part of it.`);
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
      const alone = standingAlone.exec(value);
      if (!alone) return value.replace(anywhere, (_, path) => asText(take(path) ?? ""));
      const taken = take(alone[1]);
      return wanted?.type === "string" && taken !== null ? asText(taken) : taken;
    }

    return fill(template, schema);
  };
}

function valueAt(previous: Result | undefined, wanted: string[], path: string): unknown {
  if (!previous) throw invalid("The first step has no previous result for {{prev}}.");
  let value: unknown = previous;
  let reached = "prev";
  for (const key of wanted) {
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

const fillPrevious = placeholders("prev");

/** A step's input with the previous result filled in. */
export const fillIn = (input: Result, previous: Result | undefined, schema: JsonSchema | undefined) =>
  fillPrevious(input, schema, (keys, path) => valueAt(previous, keys, path)) as Result;
