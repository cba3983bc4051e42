import type { Input } from "../../api/client.ts";
import { useList } from "../../api/operations.ts";
import type { BusEvent, Telling } from "../../feature.ts";
import { registered } from "../../features.ts";
import { Avatar, MemberName } from "../../ui/avatar.tsx";
import { CoverLink, List } from "../../ui/list.tsx";
import { Time } from "../../ui/time.tsx";

/**
 * A post that announces a plan, a result or a task's status would repeat the line of what it announces, and
 * a run that is part of another would bury that one's.
 */
const isTold = ({ type, data }: BusEvent) =>
  registered("activity", type) !== null &&
  !(type === "room.posted" && data.about) &&
  !(type === "run.ended" && data.parent);

export const useActivity = (filter: Pick<Input<"GET /activity">, "area" | "actor"> = {}) =>
  useList(
    "GET /activity",
    { ...filter, limit: 100 },
    {
      rows: (page) => page.events.filter(isTold),
      next: (page) => page.more && { before: page.cursor },
    },
  );

/** For a type that no feature tells of: `key.revoked` as "revoked a key". */
const plainly: Telling = ({ type }) => {
  const [noun = "", verb] = type.replaceAll("_", " ").split(".");
  return { says: `${verb} ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}` };
};

/** A run of the same thing, such as one agent's posts in one room, is one line. */
function linesOf(events: BusEvent[]) {
  const lines: (ReturnType<Telling> & { event: BusEvent; times: number })[] = [];
  for (const event of events) {
    const told = (registered("activity", event.type) ?? plainly)(event);
    const last = lines.at(-1);
    const isAlike = last?.event.actor === event.actor && last.event.title === event.title;
    if (isAlike && last.says === told.says && last.to === told.to) last.times += 1;
    else lines.push({ ...told, event, times: 1 });
  }
  return lines;
}

interface EventsProps {
  events: BusEvent[];
  limit?: number;
  /** No heading names the day, so each says how long ago it was. */
  isUndated?: boolean;
}

export const Events = ({ events, limit, isUndated }: EventsProps) => (
  <List>
    {linesOf(events)
      .slice(0, limit)
      .map(({ event, says, to, times }) => (
        <li key={event.seq} className="relative flex items-center gap-3 px-4 py-2.5 has-[a]:hover:bg-wash/50">
          <Avatar name={event.actor} size="tiny" />
          <p className="line-clamp-2 min-w-0 flex-1">
            <MemberName name={event.actor} /> {to ? <CoverLink to={to}>{says}</CoverLink> : says}
            {event.title && (
              <>
                : <span className="font-medium">{event.title}</span>
              </>
            )}
            {times > 1 && <span className="text-muted"> ({times} times)</span>}
          </p>
          <span className="text-xs text-muted tabular-nums">
            <Time at={event.created_at} asClock={!isUndated} />
          </span>
        </li>
      ))}
  </List>
);
