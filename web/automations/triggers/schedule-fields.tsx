import { useState } from "react";
import { useRead } from "../../api/operations.ts";
import { usePreferences } from "../../preferences/flags.ts";
import { Select, TextField } from "../../ui/fields.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useSettled } from "../../ui/settled.ts";
import { type Config, textOf } from "../reading.ts";

const INTERVALS = {
  1: "Every minute",
  5: "Every 5 minutes",
  15: "Every 15 minutes",
  60: "Every hour",
  360: "Every 6 hours",
  1440: "Every day",
  10080: "Every week",
};
const PAUSE_MS = 400;

export default function ScheduleFields({ config }: { config: Config }) {
  const saved = textOf(config.interval_minutes);
  const [minutes, setMinutes] = useState(saved);
  const intervals = { ...(saved && { [saved]: `Every ${saved} minutes` }), ...INTERVALS };
  return (
    <>
      <Select
        label="Repeat"
        name="interval_minutes"
        options={[["", "At set times"], ...Object.entries(intervals)]}
        value={minutes}
        onChange={({ target }) => setMinutes(target.value)}
      />
      {minutes ? <Preview interval_minutes={Number(minutes)} /> : <CronFields config={config} />}
    </>
  );
}

function CronFields({ config }: { config: Config }) {
  const [cron, setCron] = useState(textOf(config.cron ?? "0 9 * * 1-5"));
  const [chosen, setChosen] = useState(textOf(config.time_zone));
  const workspaces = usePreferences().data?.time_zone ?? "UTC";
  const zone = chosen || workspaces;
  const zones = new Set([workspaces, "UTC", ...[zone, ...Intl.supportedValuesOf("timeZone")].sort()]);
  const settled = useSettled(cron.trim(), PAUSE_MS);
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Cron expression"
          name="cron"
          hint="Minute, hour, day of month, month, day of week. * is any, 1-5 a range, */15 a step, and L the last day."
          value={cron}
          onChange={({ target }) => setCron(target.value)}
          autoCapitalize="none"
          spellCheck={false}
          required
        />
        <Select
          label="Time zone"
          name="time_zone"
          options={[...zones].map((each) => [each, each.replaceAll("_", " ")] as const)}
          value={zone}
          onChange={({ target }) => setChosen(target.value)}
        />
      </div>
      {settled && <Preview cron={settled} time_zone={zone} />}
    </>
  );
}

/** From the server, so that what is shown is what will happen. */
function Preview(cadence: { cron?: string; time_zone?: string; interval_minutes?: number }) {
  const { data, error } = useRead("GET /schedules/preview", cadence, {
    changedBy: [],
    keepPrevious: true,
    everyMs: 60_000,
  });
  if (error) return <Notice tone="warn">{error.message}</Notice>;
  if (!data) return null;
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: data.time_zone, dateStyle: "full", timeStyle: "short" });
  return (
    <div role="status" className="rounded-lg bg-wash px-3 py-2 text-[13px]">
      <p className="font-medium">{data.description}</p>
      <ol aria-label="Next times" className="mt-1 text-muted">
        {data.next.map((time) => (
          <li key={time}>{format.format(new Date(time))}</li>
        ))}
      </ol>
    </div>
  );
}
