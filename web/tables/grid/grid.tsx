// biome-ignore-all lint/a11y/useSemanticElements: a table's rows cannot be placed by a virtual scroll
// biome-ignore-all lint/a11y/useFocusableInteractive: the text field keeps the focus, and names the cell by aria-activedescendant
import { Plus, Trash2 } from "lucide-react";
import { type MouseEvent, useId, useRef } from "react";
import { Button } from "../../ui/button.tsx";
import { DialogWindow } from "../../ui/dialog.tsx";
import { Loaded } from "../../ui/states.tsx";
import { countOf, type Table, textOf, type View } from "../columns.ts";
import { SPELLINGS } from "../import-preview.tsx";
import { Header } from "./header.tsx";
import { GridRow } from "./row.tsx";
import { range, useFirstPage } from "./rows.ts";
import type { Doubt } from "./saving.ts";
import { NEW_ROW } from "./selection.ts";
import { useGrid, widthOf } from "./use-grid.ts";
import { ROW_HEIGHT } from "./viewport.ts";

interface GridProps {
  table: Table;
  view: View;
  timeZone: string;
  onView(view: View): void;
}

export function Grid(props: GridProps) {
  const read = useFirstPage(props.table.id, props.view);
  return <Loaded query={read}>{({ total }) => <Cells {...props} total={total} />}</Loaded>;
}

/** The cell under the pointer. Column -1 is a row's number. */
function placeOf({ target }: MouseEvent) {
  const cell = (target as HTMLElement).closest<HTMLElement>("[data-column]");
  return cell && { row: Number(cell.parentElement?.dataset.row), column: Number(cell.dataset.column) };
}

/** One text field holds the focus throughout, unseen until an edit, so typing, pasting and input methods just work. */
function Cells({ table, view, timeZone, total, onView }: GridProps & { total: number }) {
  const { columns } = table;
  const grid = useGrid(table.id, columns, view, total, timeZone);
  const { viewport, cursor, column, block, edit, saving } = grid;
  const field = useRef<HTMLTextAreaElement>(null);
  const isDragging = useRef(false);
  const cursorId = useId();
  const focus = () => field.current?.focus({ preventScroll: true });

  function onMouseDown(event: MouseEvent) {
    const place = placeOf(event);
    if (!place || event.button !== 0) return;
    event.preventDefault();
    const isAgain =
      place.row === cursor.row && place.column === cursor.column && document.activeElement === field.current;
    focus();
    isDragging.current = place.column >= 0;
    if (place.column < 0)
      grid.goTo({ row: event.shiftKey ? cursor.row : place.row, column: 0 }, { ...place, column: columns.length });
    else if (event.shiftKey) grid.goTo(cursor, place);
    else if ((event.target as HTMLElement).closest("[data-toggles]")) {
      grid.goTo(place);
      grid.toggle(place);
    } else if (isAgain && !edit) grid.begin();
    else grid.goTo(place);
  }

  function onMouseMove(event: MouseEvent) {
    isDragging.current &&= event.buttons === 1 && !edit;
    const place = isDragging.current && placeOf(event);
    if (place) grid.select(cursor, place);
  }

  function addRow() {
    grid.goTo({ row: NEW_ROW, column: 0 });
    focus();
  }

  const selectedRows = Math.min(block.bottom, total - 1) - block.top + 1;
  const isCursorDrawn = cursor.row >= viewport.first && cursor.row <= viewport.last;
  const place = `${column.name}, ${cursor.row === total ? "new row" : `row ${cursor.row + 1}`}`;
  return (
    <>
      <div
        ref={viewport.ref}
        className="group/grid relative min-h-0 flex-1 overflow-auto text-[13px] [overflow-anchor:none]"
      >
        <div
          role="grid"
          aria-label={table.name}
          aria-rowcount={total + 2}
          aria-multiselectable
          className="w-max min-w-full select-none"
          onMouseDown={onMouseDown}
          onMouseMove={onMouseMove}
        >
          <Header table={table} view={view} onView={onView} />
          <div role="rowgroup" className="relative overflow-clip" style={{ height: viewport.height }}>
            {range(viewport.first, viewport.last).map((index) => {
              const isSelected = index >= block.top && index <= block.bottom;
              return (
                <GridRow
                  key={index}
                  {...{ index, columns, timeZone, cursorId }}
                  row={grid.rowAt(index)}
                  isNew={index === total}
                  top={viewport.topOf(index)}
                  selectedFrom={isSelected ? block.left : -1}
                  selectedTo={isSelected ? block.right : -1}
                  cursorAt={index === cursor.row ? cursor.column : -1}
                />
              );
            })}
          </div>
        </div>
        <textarea
          {...grid.field}
          ref={field}
          rows={1}
          aria-label={edit ? place : `${place}: ${textOf(column, grid.rowAt(cursor.row), timeZone) || "empty"}`}
          aria-activedescendant={!edit && isCursorDrawn ? cursorId : undefined}
          inputMode={edit ? "text" : "none"}
          autoCapitalize="none"
          spellCheck={false}
          style={{
            top: ROW_HEIGHT + Math.max(0, Math.min(viewport.topOf(cursor.row), viewport.height - ROW_HEIGHT)),
            left: grid.leftOf(cursor.column),
            width: widthOf(column),
          }}
          className={`absolute z-10 field-sizing-content max-h-64 min-h-8 resize-none bg-raised px-2.5 py-1.5 leading-5 shadow-float -outline-offset-2! max-md:text-base ${edit ? "" : "pointer-events-none opacity-0"}`}
        />
      </div>
      <div className="flex shrink-0 items-center gap-2 border-t px-4 py-2 md:px-6">
        <Button icon={Plus} onPress={addRow}>
          New row
        </Button>
        {selectedRows > 0 && (
          <Button look="quiet" icon={Trash2} action={grid.actions.deleteRows}>
            {selectedRows === 1 ? `Delete row ${block.top + 1}` : `Delete ${countOf(selectedRows, "row")}`}
          </Button>
        )}
        <span role="status" className="ml-auto text-right text-[13px] text-muted tabular-nums">
          {saving.isSaving && "Saving… "}
          {view.where.length > 0 && `${total.toLocaleString("en")} of `}
          {countOf(table.row_count, "row")}
        </span>
      </div>
      {saving.doubt && <WhichReading {...saving.doubt} />}
    </>
  );
}

const WhichReading = ({ text, option, answer }: Doubt) => (
  <DialogWindow title="Which is meant?" onClose={() => answer()}>
    {() => (
      <div className="space-y-4">
        <p>{text}</p>
        <div className="flex gap-2">
          {SPELLINGS[option].map(([value, label]) => (
            <Button key={value} onPress={() => answer(value)}>
              {label}
            </Button>
          ))}
        </div>
      </div>
    )}
  </DialogWindow>
);
