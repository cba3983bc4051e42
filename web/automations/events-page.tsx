import { Activity, Radio } from "lucide-react";
import { useState } from "react";
import type { Output } from "../api/client.ts";
import { useList } from "../api/operations.ts";
import { Badge } from "../ui/badge.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { List, ShowMore } from "../ui/list.tsx";
import { useSettled } from "../ui/settled.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { TabbedPage } from "./parts.tsx";
import { matchText } from "./reading.ts";
import { EventTypeField } from "./triggers/event-type-field.tsx";

/** `todo` and `todo.` both mean `todo.*`. */
function patternFor(typed: string): string {
  const [noun, verb] = typed
    .toLowerCase()
    .replace(/[^a-z_.*]/g, "")
    .split(".");
  const part = (text = "") => text.replaceAll("*", "") || "*";
  return `${part(noun)}.${part(verb)}`.replace("*.*", "*");
}

export default function EventsPage() {
  const [typed, setTyped] = useState("");
  const list = useList(
    "GET /event-log",
    { event_type: patternFor(useSettled(typed, 300)), limit: 50 },
    { keepPrevious: true, rows: (page) => page.events, next: (page) => page.more && { before: page.cursor } },
  );
  const empty = (
    <Empty icon={Activity} title="No such events">
      What your listeners can hear shows here as it happens.
    </Empty>
  );
  return (
    <TabbedPage tab="/automations/events">
      <EventTypeField
        hideLabel
        type="search"
        placeholder="Filter by type, such as todo.*"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Loaded query={list} empty={empty}>
        {(events) => (
          <List>
            {events.map((event) => (
              <EventRow key={event.seq} event={event} />
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
    </TabbedPage>
  );
}

function EventRow({ event }: { event: Output<"GET /event-log">["events"][number] }) {
  const { type, actor, title, subject, entity_type, entity_id, data, trusted, depth, created_at } = event;
  return (
    <li>
      <Disclosure
        summary={
          <>
            <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5">
              <span className="font-mono text-[12.5px] font-medium">{type}</span>
              <span className="min-w-0 truncate text-muted">{title ? `${actor}: ${title}` : actor}</span>
              {!trusted && <Badge>From outside</Badge>}
              {depth > 0 && <Badge>Depth {depth}</Badge>}
            </span>
            <span className="text-xs text-muted">
              <Time at={created_at} />
            </span>
          </>
        }
      >
        <div className="space-y-3 px-4 pt-1 pb-4">
          <CodeBlock label="its fields">{matchText({ actor, subject, entity_type, entity_id, ...data })}</CodeBlock>
          <ButtonLink icon={Radio} to={`/automations/new/listener?event_type=${type}`}>
            Listen for this
          </ButtonLink>
        </div>
      </Disclosure>
    </li>
  );
}
