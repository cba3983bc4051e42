import { Events } from "../bus/activity/events.tsx";
import { all } from "../features.ts";
import { pathOf } from "../items/kind.ts";
import { Badge } from "../ui/badge.tsx";
import { CoverLink } from "../ui/list.tsx";
import { Scroller } from "../ui/page.tsx";
import { Time } from "../ui/time.tsx";
import { inWords } from "../ui/words.ts";
import { CategoryChart, DayChart, inFigures } from "./charts.tsx";
import { type Figures, spanInWords } from "./definition.ts";

/** What half a phone's width holds in the largest type. */
const BIG_CHARS = 7;

export function BigNumber({ value }: { value: number | null }) {
  const text = inFigures(value);
  const size = text.length > BIG_CHARS ? "text-lg md:text-2xl" : "text-3xl";
  return <p className={`leading-9 font-semibold tracking-tight tabular-nums ${size}`}>{text}</p>;
}

function Entry({ item: { id, kind, title, status, updated_at } }: { item: NonNullable<Figures["items"]>[number] }) {
  const shown = all("kinds").find(({ name }) => name === kind);
  return (
    <li className="relative flex items-center gap-2 px-4 py-2 text-xs text-muted hover:bg-wash/50">
      <span className="min-w-0 flex-1 truncate text-sm text-ink">
        {shown ? <CoverLink to={pathOf(shown, id)}>{title}</CoverLink> : title}
      </span>
      {status && <Badge tone={status === "done" ? "good" : "plain"}>{inWords(status)}</Badge>}
      <Time at={updated_at} />
    </li>
  );
}

function cellInWords(cell: unknown): string {
  if (typeof cell === "boolean") return cell ? "Yes" : "No";
  return String(cell ?? "");
}

function Rows({ label, columns = [], rows = [] }: { label: string } & Pick<Figures, "columns" | "rows">) {
  const cell = (type: string) =>
    `max-w-44 truncate py-1.5 pr-4 last:pr-0 ${type === "number" || type === "integer" ? "text-right" : "text-left"}`;
  return (
    <Scroller label={`Rows of ${label}`} className="overflow-x-auto">
      <table className="w-full text-[13px] tabular-nums">
        <thead className="text-xs text-muted">
          <tr>
            {columns.map(({ name, type }) => (
              <th key={name} scope="col" className={`font-medium ${cell(type)}`}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={String(row._id)} className="border-t">
              {columns.map(({ name, type }) => (
                <td key={name} className={cell(type)}>
                  {type === "datetime" && row[name] ? <Time at={String(row[name])} /> : cellInWords(row[name])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function Body({ label, figures }: { label: string; figures: Figures }) {
  const { value, points, axis, items, events, columns, rows } = figures;
  if (value !== undefined) return <BigNumber value={value} />;
  if (points && axis === "days") return <DayChart label={label} points={points} />;
  if (points?.length) return <CategoryChart label={label} points={points} />;
  if (rows?.length) return <Rows label={label} columns={columns} rows={rows} />;
  if (events?.length) {
    return (
      <div className="-mx-4 *:rounded-none *:border-0 *:shadow-none">
        <Events events={events} isUndated />
      </div>
    );
  }
  if (!items?.length) return <p className="text-muted">Nothing matches.</p>;
  return (
    <ul className="-mx-4 divide-y">
      {items.map((item) => (
        <Entry key={item.id} item={item} />
      ))}
    </ul>
  );
}

/** A widget's read in each of its states. One that fails leaves the others on the page as they are. */
export function ShownFigures({ label, read }: { label: string; read: { data?: Figures; error: Error | null } }) {
  const { data: figures, error } = read;
  if (!figures || figures.problem) {
    const problem = figures?.problem ?? error?.message;
    if (problem) return <p className="text-[13px] text-muted">{problem}</p>;
    return <div role="status" aria-label="Loading" className="h-9 w-2/5 rounded bg-wash motion-safe:animate-pulse" />;
  }
  const { days, axis, more, incomplete } = figures;
  const notes = [
    days && axis !== "days" && spanInWords(days),
    more && "More not shown",
    incomplete && "Still counting",
  ].filter(Boolean);
  return (
    <>
      <Body label={label} figures={figures} />
      {notes.length > 0 && <p className="text-xs text-muted">{notes.join(" · ")}</p>}
    </>
  );
}
