import { DAY, isoTime } from "#kernel";
import type { View } from "#runtime";
import { offsetsIn } from "#workspace/cells";
import { workspaceTimeZone } from "#workspace/preferences";

/** How far back activity is tallied, and so the longest span that can be asked for. */
export const MAX_DAYS = 90;
export const TREND_DAYS = 14;

const dateOf = (clock: number) => isoTime(clock).slice(0, 10);

/** Gives each moment its date in that zone, cheaply enough to call for every event. */
export function calendarOf(timeZone: string) {
  const offsets = offsetsIn(timeZone);
  return (moment: number) => dateOf(moment + offsets.at(moment));
}

export interface Span {
  /** Oldest first. The last is today. */
  days: { date: string; startsAt: number }[];
  first: { date: string; startsAt: number };
  tomorrow: { date: string; startsAt: number };
  today: string;
  timeZone: string;
}

/** Today and the days before it, as the workspace's clocks have them: one may be 23 or 25 hours long. */
export async function lastDays({ db, now }: View, count: number): Promise<Span> {
  const timeZone = await workspaceTimeZone(db);
  const today = calendarOf(timeZone)(now);
  const { whenShowing } = offsetsIn(timeZone);
  function dayAt(distance: number) {
    const midnight = Date.parse(today) + distance * DAY;
    return { date: dateOf(midnight), startsAt: midnight - whenShowing(midnight) };
  }
  const days = Array.from({ length: count }, (_, index) => dayAt(index + 1 - count));
  return { days, first: dayAt(1 - count), tomorrow: dayAt(1), today, timeZone };
}
