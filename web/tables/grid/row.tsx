// biome-ignore-all lint/a11y/useSemanticElements: a table's rows cannot be placed by a virtual scroll
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid's text field keeps the focus
import { Plus, Square, SquareCheck } from "lucide-react";
import { memo } from "react";
import { type Column, isNumeric, type Row, textOf } from "../columns.ts";
import { widthOf } from "./use-grid.ts";
import { GUTTER } from "./viewport.ts";

/** More than any cell can show. */
const DRAWN_CHARS = 200;

interface RowProps {
  index: number;
  /** Undefined while it loads. */
  row: Row | undefined;
  isNew: boolean;
  columns: Column[];
  timeZone: string;
  top: number;
  selectedFrom: number;
  selectedTo: number;
  cursorAt: number;
  cursorId: string;
}

function Flag({ text }: { text: string }) {
  const isOn = /^(true|yes|y|on|1)$/i.test(text);
  return (
    <span
      data-toggles
      className={`inline-flex cursor-pointer align-middle ${isOn ? "text-good" : "text-muted"} ${text ? "" : "opacity-30"}`}
    >
      {isOn ? <SquareCheck /> : <Square />}
      <span className="sr-only">{text}</span>
    </span>
  );
}

/** Its props are plain values, so that a key press draws only the rows that it touches. */
export const GridRow = memo(function GridRow(props: RowProps) {
  const { index, row, isNew, columns, selectedFrom, selectedTo, cursorAt } = props;
  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      data-row={index}
      className="absolute left-0 flex h-8 leading-8"
      style={{ top: props.top }}
    >
      <div
        role="rowheader"
        data-column={-1}
        style={{ width: GUTTER }}
        className={`sticky left-0 z-5 flex items-center justify-end border-r border-b bg-surface pr-2 text-xs tabular-nums ${selectedFrom >= 0 ? "font-medium" : "text-muted"}`}
      >
        {isNew && <Plus />}
        <span className={isNew ? "sr-only" : ""}>{isNew ? "New row" : index + 1}</span>
      </div>
      {columns.map((column, at) => {
        const text = textOf(column, row, props.timeZone).slice(0, DRAWN_CHARS);
        const isSelected = at >= selectedFrom && at <= selectedTo;
        const look =
          at === cursorAt
            ? "outline-2 -outline-offset-2 outline-edge group-has-[textarea:focus]/grid:outline-link"
            : isSelected && "bg-action/10";
        return (
          <div
            key={column.name}
            role="gridcell"
            id={at === cursorAt ? props.cursorId : undefined}
            aria-selected={isSelected}
            data-column={at}
            style={{ width: widthOf(column) }}
            className={`relative truncate border-r border-b px-2.5 ${column.type.endsWith("text") ? "" : "tabular-nums"} ${isNumeric(column) ? "text-right" : ""} ${look || ""}`}
          >
            {!row ? (
              <span className="inline-block h-3 w-3/5 rounded bg-wash align-middle" />
            ) : column.type === "boolean" ? (
              <Flag text={text} />
            ) : (
              text
            )}
          </div>
        );
      })}
    </div>
  );
});
