import { defuse, fence } from "./untrusted.ts";

/**
 * Fields that only the server writes. In an untrusted object every other string is fenced, so a field that
 * someone adds later is safe before anyone has thought about it.
 */
const SERVER_FIELD =
  /^(id|code|name|key|type|kind|status|delivery|via|from|to|room|about|assignee|former_assignees|creator|author|holder|agent|in_reply_to|last_seen|last_from|waiting_on|participants|\w+_(id|at|by))$/;
const TOKEN = /^[\w.:/@#-]{1,200}$/;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const holdsObjects = (value: unknown): value is unknown[] => Array.isArray(value) && value.some(isObject);
const isToken = (value: unknown) => typeof value !== "string" || TOKEN.test(value);

/** Free-form JSON that a member supplied. Its keys, `untrusted` among them, mean nothing. */
const MEMBERS_JSON = new Set(["metadata", "payload", "rows", "state", "value"]);

/** A result as text: one line of plain fields for each object, with others' words below it in a fence. */
export function renderResult(result: Record<string, unknown>): string {
  return renderObject(result, false, "").join("\n");
}

function renderObject(object: Record<string, unknown>, inheritsDistrust: boolean, bullet: string): string[] {
  const isUntrusted = typeof object.untrusted === "boolean" ? object.untrusted : inheritsDistrust;
  const indent = " ".repeat(bullet.length);
  const inline: string[] = [];
  const below: string[] = [];

  for (const [field, value] of Object.entries(object)) {
    if (value === undefined) continue;
    const isData = MEMBERS_JSON.has(field);
    if (field === "notice" && bullet === "") below.push(`notice: ${value}`);
    else if (!isData && holdsObjects(value)) {
      below.push(`${indent}${field}:`);
      for (const item of value)
        below.push(...renderObject(isObject(item) ? item : { item }, isUntrusted, `${indent}- `));
    } else if (!isData && isObject(value) && !Array.isArray(value)) {
      below.push(`${indent}${field}:`, ...renderObject(value, isUntrusted, `${indent}  `));
    } else if (isUntrusted && isWritten(field, value)) {
      below.push(`${indent}${field}:`, fence(typeof value === "string" ? value : JSON.stringify(value)));
    } else {
      inline.push(`${field}=${typeof value === "string" && isToken(value) ? value : defuse(JSON.stringify(value))}`);
    }
  }
  return inline.length > 0 ? [bullet + inline.join(" "), ...below] : below;
}

function isWritten(field: string, value: unknown): boolean {
  const parts = Array.isArray(value) ? value : [value];
  if (parts.some(isObject)) return true;
  return (
    parts.some((part) => typeof part === "string" && part !== "") && !(SERVER_FIELD.test(field) && parts.every(isToken))
  );
}
