import { z } from "zod";
import { isoTime } from "#kernel";
import { publishedSchema, type View } from "#runtime";
import { ORIGINS, optionsOf, STATES, type WakeRow, type WakerRow } from "./store.ts";
import { TOPICS, type Waker } from "./waker.ts";

const Value = z.union([z.string(), z.number()]);

export const Kind = z.object({
  kind: z.string(),
  label: z.string(),
  note: z.string(),
  fields: z.array(
    z.object({
      name: z.string(),
      label: z.string(),
      secret: z.boolean(),
      required: z.boolean(),
      default: Value.nullable(),
    }),
  ),
});

/** What a form needs to know of a kind's options, read from their schema. */
export function fieldsOf({ options }: Waker) {
  const { properties = {}, required = [] } = publishedSchema(options);
  return Object.entries(properties).map(([name, property]) => {
    const { title = name, writeOnly = false, format } = typeof property === "object" ? property : {};
    const fallback = Value.safeParse(z.safeParse(options.shape[name], undefined).data).data ?? null;
    const isAddress = format === "uri";
    return { name, label: title, secret: writeOnly, required: required.includes(name), default: fallback, isAddress };
  });
}

export const WakerView = z.object({
  id: z.string(),
  member: z.string(),
  kind: z.string(),
  origin: z.enum(ORIGINS),
  options: z.record(z.string(), Value).describe("Never a secret"),
  secrets: z.array(z.string()).describe("The names of the secrets that are stored"),
  held_until: z.string().nullable(),
  expires_at: z.string().nullable(),
  updated_at: z.string(),
});

export function presentWaker(view: View, kind: Waker | undefined, row: WakerRow): z.input<typeof WakerView> {
  const stored = optionsOf(view, row);
  const given = (kind ? fieldsOf(kind) : []).filter(({ name }) => Value.safeParse(stored[name]).data);
  return {
    ...row,
    options: Object.fromEntries(
      given.flatMap(({ name, secret }) => (secret ? [] : [[name, Value.parse(stored[name])]])),
    ),
    secrets: given.flatMap(({ name, secret }) => (secret ? [name] : [])),
    held_until: isoTime(row.held_until !== null && row.held_until > view.now ? row.held_until : null),
    expires_at: isoTime(row.expires_at),
    updated_at: isoTime(row.updated_at),
  };
}

export const WakeView = z.object({
  id: z.string(),
  member: z.string(),
  waker: z.string(),
  topic: z.enum(TOPICS),
  from: z.string(),
  message_id: z.string().nullable(),
  task_id: z.string().nullable(),
  state: z.enum(STATES),
  attempts: z.int(),
  error: z.string().nullable(),
  ref: z.string().nullable(),
  next_attempt_at: z.string().nullable(),
  created_at: z.string(),
});

export const presentWake = (row: WakeRow): z.input<typeof WakeView> => ({
  ...row,
  waker: row.waker_kind,
  from: row.sender,
  next_attempt_at: isoTime(row.state === "pending" ? row.due_at : null),
  created_at: isoTime(row.created_at),
});
