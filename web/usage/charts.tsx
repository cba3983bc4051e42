import type { Output } from "../api/client.ts";
import { dollars, tokens } from "../runs/figures.ts";
import { List } from "../ui/list.tsx";
import { asPercent, Meter } from "../ui/meter.tsx";
import { plural } from "../ui/words.ts";

type Line = Output<"GET /usage">["by_day"][number];
type Measure = { of(line: Line): number; inWords(amount: number): string };

export const BY_COST: Measure = { of: (line) => line.cost_usd, inWords: dollars };
export const BY_TOKENS: Measure = { of: (line) => line.input_tokens + line.output_tokens, inWords: tokens };

const calendar = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const dayOf = (line: Line | undefined) => line && calendar.format(new Date(line.name));

export function DailyChart({ days, measure }: { days: Line[]; measure: Measure }) {
  const most = Math.max(...days.map(measure.of));
  return (
    <figure className="card p-4 text-xs text-muted">
      <figcaption className="border-b border-dashed pb-1">Up to {measure.inWords(most)} a day</figcaption>
      <ol className="flex h-36 gap-px border-b md:gap-0.5">
        {days.map((day) => {
          const said = `${dayOf(day)}: ${measure.inWords(measure.of(day))}, ${plural(day.calls, "call")}`;
          return (
            <li key={day.name} title={said} className="relative flex flex-1 items-end hover:bg-wash">
              <span className="sr-only">{said}</span>
              <span
                className="w-full rounded-t-[3px] bg-green/70"
                style={{ height: asPercent(measure.of(day) / most) }}
              />
            </li>
          );
        })}
      </ol>
      <div className="mt-1.5 flex justify-between">
        <span>{dayOf(days[0])}</span>
        <span>{dayOf(days.at(-1))}</span>
      </div>
    </figure>
  );
}

export function Shares({ rows, measure }: { rows: Line[]; measure: Measure }) {
  const all = rows.reduce((sum, row) => sum + measure.of(row), 0);
  return (
    <List>
      {rows.map((row) => (
        <li key={row.name} className="space-y-1.5 px-4 py-3">
          <div className="flex items-baseline gap-3">
            <span className="min-w-0 flex-1 truncate font-medium">{row.name}</span>
            <span className="text-[13px] text-muted">{plural(row.calls, "call")}</span>
            <span className="tabular-nums">{measure.inWords(measure.of(row))}</span>
          </div>
          <Meter share={measure.of(row) / all} />
        </li>
      ))}
    </List>
  );
}
