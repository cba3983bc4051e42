import { z } from "zod";
import {
  type AutomationRow,
  common,
  creation,
  defineTrigger,
  fire,
  firingsOf,
  skipped,
  updateAutomationRow,
} from "#automation/automations";
import { DIRECT_CAUSE, isoTime } from "#kernel";
import { deadlineSweep, defineFeature, operation, type View, validate } from "#runtime";
import { workspaceTimeZone } from "#workspace/preferences";
import { Cadence, describeCadence, firstTime, nextTime, SCHEDULE_FIELDS } from "./cadence.ts";

const PREVIEWED_TIMES = 3;

const occasionAt = (time: number, about: string) => ({
  about,
  payload: { scheduled_at: isoTime(time) },
  cause: DIRECT_CAUSE,
});

/** A time fires in the commit that moves the schedule on, so no two servers fire it. Missed times come to one. */
const times = deadlineSweep<AutomationRow>({
  kind: "schedules.fire",
  upcoming: ({ db }, limit) =>
    db.selectFrom("automations").selectAll().where("due_at", "is not", null).orderBy("due_at").limit(limit).execute(),
  deadlineOf: ({ due_at }) => due_at,
  async expire(change, { id, due_at, trigger_config }) {
    const { db, now } = change;
    const due = due_at ?? now;
    const next = await nextTime(JSON.parse(trigger_config), now, due);
    await updateAutomationRow(db, id, { due_at: next ?? null });
    // The sweep goes by the order from before this change.
    if (next !== undefined) times.watch(change, next);
    const isBusy = await firingsOf(db, id).select("seq").where("ended_at", "is", null).limit(1).executeTakeFirst();
    const ending = isBusy && skipped("Its last firing has not ended yet.");
    await fire(change, id, { ...occasionAt(due, "On schedule"), ending });
  },
});

/** It keeps the zone that it was saved with, whatever the workspace's becomes. */
const zoned = async ({ db }: View, cadence: Cadence): Promise<Cadence> =>
  cadence.cron
    ? { ...cadence, time_zone: cadence.time_zone ?? (await workspaceTimeZone(db)) }
    : { interval_minutes: cadence.interval_minutes };

export const scheduleTrigger = defineTrigger({
  type: "schedule",
  config: Cadence,
  async arm(change, given) {
    const config = await zoned(change, given);
    const dueAt = await firstTime(config, change.now);
    times.watch(change, dueAt);
    return { config, dueAt, summary: await describeCadence(config) };
  },
  sample: async ({ now }) => occasionAt(now, "Ahead of schedule"),
});

const createSchedule = creation(scheduleTrigger, {
  name: "create_schedule",
  summary: "Do something at set times, by cron or at an interval. It acts with your rights.",
  http: "POST /schedules",
  fields: SCHEDULE_FIELDS,
});

const previewSchedule = operation({
  ...common,
  name: "preview_schedule",
  summary: "Say in words when a schedule would fire, and give its next three times.",
  http: "GET /schedules/preview",
  effect: "read",
  unlisted: true,
  input: z.object(SCHEDULE_FIELDS),
  output: z.object({ description: z.string(), next: z.array(z.string()), time_zone: z.string().optional() }),
  async run(view, given) {
    const cadence = await zoned(view, validate(Cadence, given));
    const next: string[] = [];
    let time: number | undefined = await firstTime(cadence, view.now);
    while (time !== undefined && next.push(isoTime(time)) < PREVIEWED_TIMES) time = await nextTime(cadence, time);
    return { description: await describeCadence(cadence), next, time_zone: cadence.time_zone };
  },
});

export const schedules = defineFeature({ operations: [createSchedule, previewSchedule], jobs: [times.job] });
