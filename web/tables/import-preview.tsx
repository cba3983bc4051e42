import { CircleHelp } from "lucide-react";
import type { KeyboardEvent, SyntheticEvent } from "react";
import type { Input, Output } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { Notice } from "../ui/notice.tsx";
import { Scroller } from "../ui/page.tsx";
import { type Column, isNumeric, TYPE_OPTIONS, textOf } from "./columns.ts";
import { useTimeZone } from "./time-zone.ts";

export type Options = Input<"POST /tables/import/preview">;
export type Preview = Output<"POST /tables/import/preview">;

type Changes = { onChange(changed: Options): void };

export const SPELLINGS = {
  date_order: [
    ["day_first", "Day first"],
    ["month_first", "Month first"],
  ],
  decimal: [
    ["point", "Decimal point"],
    ["comma", "Decimal comma"],
  ],
} as const;

const ENCODINGS = [
  ["windows-1252", "Western (Windows)"],
  ["macintosh", "Western (Mac)"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["shift_jis", "Japanese"],
  ["gb18030", "Simplified Chinese"],
  ["big5", "Traditional Chinese"],
  ["euc-kr", "Korean"],
  ["utf-16le", "UTF-16"],
] as const;

const DELIMITERS = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["tab", "Tab"],
  ["|", "Bar"],
] as const;

export const Questions = ({ preview, onChange }: { preview: Preview } & Changes) =>
  preview.questions.map(({ option, text }) => (
    <Notice
      key={option}
      tone="warn"
      icon={CircleHelp}
      action={
        <span className="flex gap-2 max-md:flex-col">
          {SPELLINGS[option].map(([value, label]) => (
            <Button key={value} onPress={() => onChange({ [option]: value })}>
              {label}
            </Button>
          ))}
        </span>
      }
    >
      {text}
    </Notice>
  ));

export function PreviewTable({ preview, types, onChange }: { preview: Preview; types: Options["types"] } & Changes) {
  const timeZone = useTimeZone() ?? "UTC";
  const chosen = new Map(Object.entries(types ?? {}));
  return (
    <Scroller label="Preview" className="overflow-x-auto rounded-lg border">
      <table className="w-full text-[13px]">
        <thead className="bg-wash">
          <tr>
            {preview.columns.map(({ name, type }) => (
              <th key={name} className="max-w-56 min-w-40 p-2 text-left font-normal">
                <Select
                  label={name}
                  aria-label={`Type of ${name}`}
                  options={TYPE_OPTIONS}
                  value={chosen.get(name) ?? type}
                  onChange={({ target }) => onChange({ types: { ...types, [name]: target.value as Column["type"] } })}
                />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {preview.rows.slice(0, 6).map((row) => (
            <tr key={String(row._id)} className="border-t">
              {preview.columns.map((column) => (
                <td
                  key={column.name}
                  className={`h-8 max-w-56 truncate px-3 tabular-nums ${isNumeric(column) ? "text-right" : ""}`}
                >
                  {textOf(column, row, timeZone)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

type OptionsProps = Changes & { preview: Preview | undefined; options: Options; isOpen: boolean };

export function ImportOptions({ preview, options, isOpen, onChange }: OptionsProps) {
  // These can change the columns, so types that were chosen for the old ones are forgotten.
  const set = (name: keyof Options, value: unknown) =>
    value !== options[name] && onChange({ [name]: value, ...(!(name in SPELLINGS) && { types: undefined }) });
  const choice = (label: string, name: keyof Options, choices: readonly (string | readonly [string, string])[]) => (
    <Select
      label={label}
      options={[["", name === "encoding" ? "UTF-8" : "Automatic"], ...choices]}
      value={String(options[name] ?? "")}
      onChange={({ target }) => set(name, target.value || undefined)}
    />
  );
  function rowNumber(name: "header_row" | "last_row") {
    const apply = ({ currentTarget: { value } }: SyntheticEvent<HTMLInputElement>) =>
      set(name, value === "" ? undefined : Number(value));
    return {
      type: "number",
      onBlur: apply,
      onKeyDown: (event: KeyboardEvent<HTMLInputElement>) => event.key === "Enter" && apply(event),
    };
  }
  return (
    <details open={isOpen || undefined}>
      <summary className="w-fit text-[13px] font-medium">How the file is read</summary>
      <div className="mt-3 grid grid-cols-2 gap-3 md:grid-cols-3">
        {preview?.sheet ? choice("Sheet", "sheet", preview.sheets) : choice("Encoding", "encoding", ENCODINGS)}
        {!preview?.sheet && choice("Separator", "delimiter", DELIMITERS)}
        {choice("Dates", "date_order", SPELLINGS.date_order)}
        {choice("Numbers", "decimal", SPELLINGS.decimal)}
        <TextField
          label="Header row (0 for none)"
          min={0}
          placeholder={String(preview?.header_row ?? "")}
          {...rowNumber("header_row")}
        />
        <TextField label="Last row" min={1} {...rowNumber("last_row")} />
      </div>
    </details>
  );
}
