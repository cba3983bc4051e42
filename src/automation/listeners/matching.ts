import { z } from "zod";
import { type AutomationRow, acceptedBy, fieldOf, Match, matches } from "#automation/automations";
import { BOOKKEEPING } from "#bus/activity";
import type { BusEvent } from "#runtime";

const EventPattern = z
  .string()
  .trim()
  .toLowerCase()
  .max(100)
  .regex(/^(\*|[a-z_]+\.(\*|[a-z_]+)|\*\.[a-z_]+)$/, "must be a type such as todo.created, or todo.*, *.created or *");

export const LISTENER_FIELDS = {
  event_type: EventPattern.describe(
    "Such as todo.created, todo.completed, collection.item_added or message.received; or file.*, *.created, *. list_events shows real ones",
  ),
  match: Match.optional().describe(
    "Fields that must be equal: actor, entity_type, entity_id, or any of the event's data, such as collection_id or source. A list means any of these",
  ),
};
export const Listening = z.strictObject(LISTENER_FIELDS);
export type Listening = z.output<typeof Listening>;

export const LISTENER = "listener";

/** A listener for everything would hear little but the sound of its own work. These must be asked for by name. */
const isBackground = (type: string) => BOOKKEEPING.has(type) || type === "run.stepped";

/** The patterns that take in an event of this type. */
export function patternsFor(type: string): string[] {
  if (isBackground(type)) return [type];
  const [noun, verb] = type.split(".");
  return [type, `${noun}.*`, ...(noun === "firing" ? [] : [`*.${verb}`, "*"])];
}

type Told = Pick<BusEvent, "type" | "subject" | "data">;

/** An event about an item in a collection is about the item. */
export const entityOf = ({ type, subject, data }: Told) => ({
  entity_type: String(data?.item_type ?? type.split(".")[0]),
  entity_id: String(data?.item_id ?? subject),
});

/** What a filter can name. */
const factsOf = (event: BusEvent) => ({
  ...event.data,
  actor: event.actor,
  subject: event.subject,
  ...entityOf(event),
});

export const isHeardBy = ({ event_type, match }: Listening, event: BusEvent) =>
  patternsFor(event.type).includes(event_type) && matches(match, factsOf(event));

type Listener = Pick<AutomationRow, "id" | "owner" | "armed_seq" | "trigger_config">;

type Entry = Listener & Listening;

function within<Key, Value>(map: Map<Key, Value>, key: Key, fresh: Value): Value {
  if (!map.has(key)) map.set(key, fresh);
  return map.get(key) as Value;
}

/** Looks listeners up by their pattern and their first filter, so that those which cannot match cost an event nothing. */
export function indexOf(listeners: readonly Listener[]): (event: BusEvent) => Listener[] {
  const index = new Map<string, Map<string, Map<string, Entry[]>>>();
  for (const listener of listeners) {
    const entry: Entry = { ...listener, ...JSON.parse(listener.trigger_config) };
    // No event has the field "", so it reads as null in all of them.
    const [field, wanted] = Object.entries(entry.match ?? {})[0] ?? ["", null];
    const byValue = within(within(index, entry.event_type, new Map()), field, new Map<string, Entry[]>());
    for (const value of new Set(acceptedBy(wanted))) within<string, Entry[]>(byValue, value, []).push(entry);
  }
  return (event) => {
    const filters = patternsFor(event.type).flatMap((pattern) => [...(index.get(pattern) ?? [])]);
    if (filters.length === 0) return [];
    const facts = factsOf(event);
    return filters
      .flatMap(([field, byValue]) => byValue.get(fieldOf(facts, field)) ?? [])
      .filter(
        ({ id, armed_seq, match }) =>
          event.seq > armed_seq && facts.entity_id !== id && event.data?.automation_id !== id && matches(match, facts),
      );
  };
}
