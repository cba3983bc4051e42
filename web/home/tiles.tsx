import { type PropsWithChildren, use } from "react";
import type { Output } from "../api/client.ts";
import { all } from "../features.ts";
import { CoverLink } from "../ui/list.tsx";
import { Meter } from "../ui/meter.tsx";
import { HiddenAt } from "../ui/navigation.tsx";
import { inFigures } from "../widgets/charts.tsx";
import { BigNumber } from "../widgets/figures.tsx";

const WEEK = 7;

function Tile({ label, to, value, children }: PropsWithChildren<{ label: string; to: string; value: number }>) {
  const Icon = all("navigation").find((destination) => destination.to === to)?.icon;
  if (use(HiddenAt)(to)) return null;
  return (
    <li aria-label={label} className="card relative min-w-0 space-y-1.5 p-4 hover:border-edge">
      <div className="flex items-center justify-between gap-2 text-[13px] font-medium text-muted">
        <CoverLink to={to}>{label}</CoverLink>
        {Icon && <Icon />}
      </div>
      <BigNumber value={value} />
      <div className="text-xs text-muted">{children}</div>
    </li>
  );
}

function Completion({ open_todos, done_todos, overdue_todos }: Output<"GET /home">["counts"]) {
  if (open_todos + done_todos === 0) return null;
  // Down, so that 100% means that none is open.
  const percent = Math.floor((100 * done_todos) / (open_todos + done_todos));
  return (
    <>
      {percent}% done
      {overdue_todos > 0 && <span className="text-bad"> · {inFigures(overdue_todos)} overdue</span>}
      <div className="mt-1.5">
        <Meter share={percent / 100} />
      </div>
    </>
  );
}

export function Tiles({ home: { counts, trend } }: { home: Output<"GET /home"> }) {
  const eventsIn = (days: typeof trend) => days.reduce((sum, { events }) => sum + events, 0);
  return (
    <ul
      aria-label="Totals"
      className="grid grid-cols-2 gap-3 empty:hidden lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none"
    >
      <Tile label="Open to-dos" to="/todos" value={counts.open_todos}>
        <Completion {...counts} />
      </Tile>
      <Tile label="Artifacts" to="/artifacts" value={counts.artifacts} />
      <Tile label="Files" to="/files" value={counts.files} />
      <Tile label="Events in 7 days" to="/activity" value={eventsIn(trend.slice(-WEEK))}>
        {inFigures(eventsIn(trend.slice(0, -WEEK)))} the week before
      </Tile>
    </ul>
  );
}
