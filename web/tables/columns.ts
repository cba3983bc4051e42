import {
  Braces,
  Calendar,
  CalendarClock,
  Hash,
  type LucideIcon,
  Sigma,
  SquareCheck,
  TextIcon,
  Type,
} from "lucide-react";
import type { Input, Output } from "../api/client.ts";

export type Table = Output<"GET /tables/:id">;
export type Column = Table["columns"][number];
export type Row = Output<"GET /tables/:id/rows">["rows"][number];
/** The filters and the sort that a page applies. */
export type View = Required<Pick<Input<"GET /tables/:id/rows">, "where" | "sort">>;

export const TYPES: Record<Column["type"], { label: string; icon: LucideIcon; width: number }> = {
  text: { label: "Text", icon: Type, width: 184 },
  longtext: { label: "Long text", icon: TextIcon, width: 288 },
  number: { label: "Number", icon: Sigma, width: 128 },
  integer: { label: "Whole number", icon: Hash, width: 120 },
  boolean: { label: "Yes or no", icon: SquareCheck, width: 112 },
  date: { label: "Date", icon: Calendar, width: 128 },
  datetime: { label: "Date and time", icon: CalendarClock, width: 176 },
  json: { label: "JSON", icon: Braces, width: 224 },
};

export const TYPE_OPTIONS = Object.entries(TYPES).map(([type, { label }]) => [type, label] as const);

export const isNumeric = ({ type }: Column) => type === "number" || type === "integer";

export const countOf = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const clocks = new Map<string, Intl.DateTimeFormat>();

function onClocksIn(timeZone: string, instant: string): string {
  // Swedish writes a time in ISO's order, which the server reads back in the workspace's zone.
  const format =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" });
  clocks.set(timeZone, format);
  return format.format(new Date(instant)).replace(/:00$/, "");
}

/** A cell as it is shown, edited and copied. What was typed and is not yet saved stays as typed. */
export function textOf({ name, type }: Column, row: Row | undefined, timeZone: string): string {
  const value = row && Object.hasOwn(row, name) ? row[name] : null;
  if (value === null || value === undefined) return "";
  if (type === "json") return JSON.stringify(value);
  return type === "datetime" &&
    /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/.test(String(value)) &&
    Date.parse(String(value))
    ? onClocksIn(timeZone, String(value))
    : String(value);
}

/** What to send for typed text. The server reads every other type from text itself. */
export function valueFor({ name, type }: Column, text: string): unknown {
  if (type !== "json" || text.trim() === "") return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`Column "${name}" holds JSON. Put quotes around plain text.`);
  }
}
