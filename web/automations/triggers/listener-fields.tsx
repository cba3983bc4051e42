import { useState } from "react";
import { useRead } from "../../api/operations.ts";
import { TextArea } from "../../ui/fields.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useSettled } from "../../ui/settled.ts";
import { Time } from "../../ui/time.tsx";
import { type Config, matchText, readMatch, textOf } from "../reading.ts";
import { EventTypeField } from "./event-type-field.tsx";

const PAUSE_MS = 400;

export default function ListenerFields({ config }: { config: Config }) {
  const [type, setType] = useState(textOf(config.event_type));
  const [filters, setFilters] = useState(matchText(config.match));
  return (
    <>
      <EventTypeField
        name="event_type"
        hint="One type, or a pattern: file.*, *.created or *."
        value={type}
        onChange={({ target }) => setType(target.value)}
        required
      />
      <TextArea
        label="Only if"
        name="match"
        placeholder="source = email | slack"
        hint="One field = value on each line. The Events tab shows each event's fields."
        value={filters}
        onChange={({ target }) => setFilters(target.value)}
        spellCheck={false}
      />
      <LatestMatch type={useSettled(type, PAUSE_MS)} filters={useSettled(filters, PAUSE_MS)} />
    </>
  );
}

/** A mistyped name would otherwise show only as a listener that never fires. */
function LatestMatch({ type, filters }: { type: string; filters: string }) {
  const isWhole =
    /^(\*|\S+\.\S+)$/.test(type) && filters.split("\n").every((line) => /^\s*([^=\s]+\s*=.*)?$/.test(line));
  const input = { event_type: type, match: isWhole ? readMatch(filters) : undefined, limit: 1 };
  const { data } = useRead("GET /event-log", input, { enabled: isWhole, changedBy: [] });
  if (!isWhole || !data) return null;
  const [event] = data.events;
  if (!event) return <Notice>No recent event matches this.</Notice>;
  return (
    <Notice tone="good">
      The latest match was {event.type} by {event.actor}
      {event.title && ` (${event.title})`}, <Time at={event.created_at} />.
    </Notice>
  );
}
