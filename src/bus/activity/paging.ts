import { z } from "zod";
import { isoTime, Reset } from "#kernel";
import type { BusEvent } from "#runtime";

/** A page comes from no more of the log than this, however little of it the caller may hear. */
export const SCANNED_PER_PAGE = 500;

export const Event = z.object({
  seq: z.int(),
  type: z.string(),
  subject: z.string(),
  actor: z.string(),
  data: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
  created_at: z.string(),
});
export const EventPage = z.object({ events: z.array(Event), cursor: z.int(), more: z.boolean(), reset: Reset });

interface Paging {
  /** Those that the caller hears. */
  topics: string[];
  limit: number;
  /** The cursor if nothing was scanned. */
  start: number;
  isWanted?(event: BusEvent): boolean;
}

export function pageOf(scanned: BusEvent[], { topics, limit, start, isWanted = () => true }: Paging) {
  const audible = new Set(topics);
  const heard = scanned.filter((event) => isWanted(event) && event.audience.some((topic) => audible.has(topic)));
  const shown = heard.slice(0, limit);
  const isCut = heard.length > limit;
  return {
    events: shown.map(({ seq, type, subject, actor, data, createdAt }) => ({
      seq,
      type,
      subject,
      actor,
      data: data ?? {},
      created_at: isoTime(createdAt),
    })),
    cursor: (isCut ? shown : scanned).at(-1)?.seq ?? start,
    more: isCut || scanned.length === SCANNED_PER_PAGE,
  };
}
