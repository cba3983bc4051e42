import { z } from "zod";
import { invalid, MINUTE, messageOf, plural } from "#kernel";
import { TimeZone } from "#workspace/preferences";

const MINUTES = { day: 1440, hour: 60, minute: 1 };

export const SCHEDULE_FIELDS = {
  cron: z
    .string()
    .trim()
    .max(200)
    .regex(
      /^[\w*,/#?-]+(\s+[\w*,/#?-]+){4}$/,
      "must have five fields: minute, hour, day of month, month and day of week",
    )
    .optional()
    .describe("Five fields, such as 0 9 * * 1-5. L is the month's last day"),
  interval_minutes: z
    .int()
    .min(1)
    .max(366 * MINUTES.day)
    .optional()
    .describe("In place of cron. From 1"),
  time_zone: TimeZone.optional().describe("For cron. Default: the workspace's"),
};

export const Cadence = z
  .strictObject(SCHEDULE_FIELDS)
  .refine(({ cron, interval_minutes }) => !cron !== !interval_minutes, "needs either cron or interval_minutes");
export type Cadence = z.output<typeof Cadence>;

/** The first time after `now`, if there is one. An interval keeps step with `last`, however late that ran. */
export async function nextTime({ cron, interval_minutes = 1, time_zone }: Cadence, now: number, last = now) {
  const step = interval_minutes * MINUTE;
  if (cron === undefined) return last + (Math.floor((now - last) / step) + 1) * step;
  const { Cron } = await import("croner");
  try {
    return new Cron(cron, { timezone: time_zone }).nextRun(new Date(now))?.getTime();
  } catch (error) {
    throw invalid(`cron cannot be read: ${messageOf(error).replace(/^CronPattern: /, "")}`);
  }
}

export async function firstTime(cadence: Cadence, now: number): Promise<number> {
  const time = await nextTime(cadence, now);
  if (time === undefined) throw invalid("cron names a day that never comes. Check its day and its month.");
  return time;
}

export async function describeCadence({ cron, interval_minutes = 1, time_zone }: Cadence): Promise<string> {
  if (cron === undefined) {
    const [unit, length] = Object.entries(MINUTES).find(([, minutes]) => interval_minutes % minutes === 0) ?? [
      "minute",
      1,
    ];
    return `Every ${interval_minutes === length ? unit : plural(interval_minutes / length, unit)}`;
  }
  const { default: cronstrue } = await import("cronstrue");
  try {
    return `${cronstrue.toString(cron, { use24HourTimeFormat: true })} (${time_zone})`;
  } catch (error) {
    throw invalid(`cron cannot be read: ${messageOf(error)}`);
  }
}
