import { formatDay } from "../todos/days.ts";
import type { Figures } from "./definition.ts";

type Points = NonNullable<Figures["points"]>;

const exact = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const compact = new Intl.NumberFormat("en", { notation: "compact" });

export const inFigures = (value: number | null) => (value === null ? "–" : exact.format(value));

/** Beyond this many bars there is no room for a number on each. */
const MOST_LABELLED = 14;

/** Where each bar lies on an axis that holds zero and every value, as CSS percentages. */
function scaleOf(points: Points) {
  const values = points.map(({ value }) => value ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (length: number) => `${(100 * length) / (high - low || 1)}%`;
  return (value: number | null) => ({ from: share(Math.min(value ?? 0, 0) - low), size: share(Math.abs(value ?? 0)) });
}

const dayInWords = (day: string | null = null) => day && formatDay(day, { month: "short", day: "numeric" });

/** A column for each day, ending with today. A screen reader gets a table instead. */
export function DayChart({ label, points }: { label: string; points: Points }) {
  const place = scaleOf(points);
  const isLabelled = points.length <= MOST_LABELLED;
  const peak = points.findLastIndex(({ value }) => value === Math.max(...points.map((point) => point.value ?? 0)));
  return (
    <div className="relative flex flex-1 flex-col">
      <div aria-hidden className={`flex min-h-28 flex-1 border-b pt-5 ${isLabelled ? "gap-1" : "gap-px"}`}>
        {points.map(({ label: day, value }, index) => (
          <div
            key={day}
            title={`${dayInWords(day)}: ${inFigures(value)}`}
            className="group relative flex-1 rounded-t hover:bg-wash"
          >
            {Boolean(value) && (
              <div
                style={{ bottom: place(value).from, height: place(value).size }}
                className="absolute inset-x-0 min-h-0.5 rounded-t-[3px] bg-green/55 group-last:bg-green"
              >
                {(isLabelled || index === peak) && (
                  <span className="absolute bottom-full left-1/2 -translate-x-1/2 pb-0.5 text-[10px] text-muted tabular-nums">
                    {compact.format(value ?? 0)}
                  </span>
                )}
              </div>
            )}
          </div>
        ))}
      </div>
      <div aria-hidden className="mt-1.5 flex justify-between text-xs text-muted">
        <span>{points.length > 1 && dayInWords(points[0]?.label)}</span>
        <span>Today</span>
      </div>
      <div className="sr-only">
        <table aria-label={label}>
          <tbody>
            {points.map(({ label: day, value }) => (
              <tr key={day}>
                <th scope="row">{dayInWords(day)}</th>
                <td>{inFigures(value)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

/** A bar for each name. It is a real table, whose bars only repeat its numbers. */
export function CategoryChart({ label, points }: { label: string; points: Points }) {
  const place = scaleOf(points);
  return (
    <table aria-label={label} className="w-full text-[13px]">
      <tbody>
        {points.map(({ label: name, value }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two long names can be cut to the same text
          <tr key={index}>
            <th scope="row" title={name ?? undefined} className="max-w-32 truncate py-1 pr-3 text-left font-normal">
              {name ?? <span className="text-muted">Empty</span>}
            </th>
            <td aria-hidden className="w-full">
              <div
                style={{ marginLeft: place(value).from, width: place(value).size }}
                className={`h-3.5 rounded-[3px] bg-green/70 ${value ? "min-w-0.5" : ""}`}
              />
            </td>
            <td className="pl-3 text-right whitespace-nowrap text-muted tabular-nums">{inFigures(value)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
