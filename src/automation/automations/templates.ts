import { fence, truncate } from "#kernel";
import type { JsonSchema } from "#runtime";
import { asText, placeholders } from "#workspace/tool-runs";

const fill = placeholders("event", "payload");

/** Null where the payload has nothing: senders leave fields out, and that is no fault of the automation. */
export function valueAt(payload: unknown, keys: readonly string[]): unknown {
  let value = payload;
  for (const key of keys) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return null;
    value = (value as Record<string, unknown>)[key];
  }
  return value ?? null;
}

export const fillInput = (template: object, payload: object, schema: JsonSchema) =>
  fill(template, schema, (keys) => valueAt(payload, keys)) as Record<string, unknown>;

export const fillText = (template: string, payload: object, present = (text: string) => text) =>
  fill(template, { type: "string" }, (keys) => present(asText(valueAt(payload, keys) ?? ""))) as string;

const MAX_QUOTED_CHARS = 24_000;

export const quoted = (text: string) => fence(truncate(text, MAX_QUOTED_CHARS));

/** Only the template instructs the model. Whatever is filled in is fenced. */
export const fillPrompt = (template: string, payload: object) =>
  fillText(template, payload, (text) => `\n${quoted(text)}\n`);
