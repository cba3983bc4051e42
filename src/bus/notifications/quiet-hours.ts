import { z } from "zod";
import { MINUTE } from "#kernel";

const MINUTES_A_DAY = 24 * 60;
/** Clocks may change during the night, so the end is not worked out from far ahead. */
const LOOK_AGAIN_MINUTES = 30;

const TimeOfDay = z
  .string()
  .trim()
  .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, "must be a time of day, such as 23:00");

const clockIn = (timeZone: string) =>
  new Intl.DateTimeFormat("en-GB", { timeZone, hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

function isTimeZone(name: string) {
  try {
    return Boolean(clockIn(name));
  } catch {
    return false;
  }
}

function minuteOfDay(time: string) {
  const [hours = 0, minutes = 0] = time.split(":").map(Number);
  return hours * 60 + minutes;
}

export const QuietHours = z
  .object({
    start: TimeOfDay,
    end: TimeOfDay,
    time_zone: z.string().trim().refine(isTimeZone, "must be a time zone, such as Europe/Oslo"),
  })
  .refine(({ start, end }) => minuteOfDay(start) !== minuteOfDay(end), "must end at another time than they start");

/** During quiet hours, when to look again. */
export function quietUntil({ start, end, time_zone }: z.output<typeof QuietHours>, now: number): number | undefined {
  const sinceStart = (time: string) => (minuteOfDay(time) - minuteOfDay(start) + MINUTES_A_DAY) % MINUTES_A_DAY;
  const minutesLeft = sinceStart(end) - sinceStart(clockIn(time_zone).format(now));
  return minutesLeft > 0 ? now - (now % MINUTE) + Math.min(minutesLeft, LOOK_AGAIN_MINUTES) * MINUTE : undefined;
}
