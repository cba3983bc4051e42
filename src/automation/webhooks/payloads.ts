import { invalid, JsonObject } from "#kernel";
import { isRecord, validate } from "#runtime";

const utf8 = new TextDecoder("utf-8", { fatal: true });

function parse(body: Uint8Array, type: string): unknown {
  const text = utf8.decode(body);
  if (text.trim() === "") return {};
  if (/json/i.test(type)) return JSON.parse(text);
  // curl calls whatever it is given a form.
  if (/^\s*\{/.test(text)) return JSON.parse(text);
  if (!/x-www-form-urlencoded/i.test(type)) return { text };
  const form = Object.fromEntries(new URLSearchParams(text));
  // GitHub's default: the JSON is a form's only field.
  return form.payload && Object.keys(form).length === 1 ? JSON.parse(form.payload) : form;
}

/** JSON, a form or plain text, always as an object whose strings can be stored. */
export function payloadOf(body: Uint8Array, type = ""): Record<string, unknown> {
  let value: unknown;
  try {
    value = parse(body, type);
  } catch {
    // The parser's own message quotes the body.
    throw invalid("The body is not valid JSON in UTF-8. Send a JSON object, a form or plain text.");
  }
  return validate(JsonObject, isRecord(value) ? value : { value });
}
