import { type ClipboardEvent, type KeyboardEvent, useRef } from "react";
import { copyText } from "../../ui/code-block.tsx";
import { toastError } from "../../ui/toast.tsx";
import { type Column, TYPES, textOf, type View } from "../columns.ts";
import { blockActions } from "./blocks.ts";
import { useEditing } from "./editing.ts";
import { useRows } from "./rows.ts";
import { useSaving } from "./saving.ts";
import { NEW_ROW, type Place, stepFor, useSelection } from "./selection.ts";
import { GUTTER, useViewport } from "./viewport.ts";

/** Safari ends a composition before the Enter that confirms it, and marks that key only by this code. */
const COMPOSITION_KEY_CODE = 229;

export const widthOf = ({ name, type }: Column) => Math.max(TYPES[type].width, Math.min(name.length * 8 + 56, 240));

/** All that the grid does, for `Grid` to draw. */
export function useGrid(id: string, columns: Column[], view: View, total: number, timeZone: string) {
  const viewport = useViewport(total + 1);
  const { cursor, reach, block, inGrid, select } = useSelection(total, columns.length);
  const rows = useRows(id, view, total, [
    viewport.first,
    (viewport.first + viewport.last) >> 1,
    viewport.last,
    cursor.row,
  ]);
  const saving = useSaving(id);
  const editing = useEditing(saving, timeZone);
  const actions = blockActions({ columns, rows, saving, total, timeZone }, block);
  const { edit, setEdit } = editing;
  const isEditing = useRef(false);
  isEditing.current = edit !== undefined;

  const column = columns[cursor.column] as Column;
  const isOnNewRow = cursor.row === total;
  const rowAt = (index: number) => (index === total ? editing.draft : saving.withUnsaved(rows.at(index)));
  const current = rowAt(cursor.row);
  const leftOf = (at: number) => columns.slice(0, at).reduce((sum, each) => sum + widthOf(each), GUTTER);

  function reveal(place: Place) {
    const { row, column: at } = inGrid(place);
    viewport.reveal(row, leftOf(at), widthOf(columns[at] as Column));
  }

  function finish() {
    editing.finish((refused) => {
      if (isEditing.current) return;
      select(cursor);
      setEdit(refused);
    });
  }

  function goTo(place: Place, reaching = place) {
    finish();
    if (place.row < total) editing.saveDraft();
    select(place, reaching);
    reveal(reaching);
  }

  function begin(text = textOf(column, current, timeZone)) {
    if (!current) return;
    select(cursor);
    reveal(cursor);
    setEdit({ row: isOnNewRow ? undefined : current, column, text });
  }

  function toggle({ row: index, column: at }: Place) {
    const [row, flag] = [rowAt(index), columns[at] as Column];
    if (row) editing.set(index === total ? undefined : row, flag, row[flag.name] !== true).catch(toastError);
  }

  function nextRow() {
    if (!isOnNewRow) return goTo({ ...cursor, row: cursor.row + 1 });
    goTo({ row: NEW_ROW, column: 0 });
    editing.saveDraft();
  }

  function clear() {
    if (block.top === total) void editing.set(undefined, column, "");
    else actions.clear().catch(toastError);
  }

  /** Undefined leaves the key to the text field, or to the browser. */
  function commandFor({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): (() => unknown) | undefined {
    const isModified = ctrlKey || metaKey;
    if (key === "Tab") {
      const next = cursor.column + (shiftKey ? -1 : 1);
      // At either end of a row, Tab leaves the grid.
      if (columns[next]) return () => goTo({ ...cursor, column: next });
      return edit && (shiftKey ? finish : nextRow);
    }
    if (edit && key === "Enter") return shiftKey ? undefined : nextRow;
    if (edit) return key === "Escape" ? () => setEdit(undefined) : undefined;

    const step = stepFor(key, isModified, shiftKey ? reach : cursor, { total, page: viewport.rowsInSight });
    if (step) return () => (shiftKey ? goTo(cursor, step) : goTo(step));
    if (isModified && key === "a")
      return () => select({ row: 0, column: 0 }, { row: total - 1, column: columns.length });
    if (isModified && key === "z") return () => saving.undo().catch(toastError);
    if (key === "Enter" && isOnNewRow && Object.keys(editing.draft).length > 0) return nextRow;
    if (column.type === "boolean" && (key === " " || key === "Enter")) return () => toggle(cursor);
    if (key === "Enter" || key === "F2") return () => begin();
    if (key === "Escape") return editing.discardDraft;
    return key === "Delete" || key === "Backspace" ? clear : undefined;
  }

  /** Outside an edit, the clipboard's events are about the block. */
  const forBlock = (handle: (data: DataTransfer) => Promise<unknown>) => (event: ClipboardEvent) => {
    if (edit) return;
    event.preventDefault();
    handle(event.clipboardData).catch(toastError);
  };

  async function copy(data: DataTransfer) {
    const text = actions.text();
    if (typeof text === "string") data.setData("text/plain", text);
    else await copyText(await text);
  }

  const field = {
    value: edit?.text ?? "",
    onChange: ({ target }: { target: { value: string } }) =>
      edit ? setEdit({ ...edit, text: target.value }) : begin(target.value),
    onKeyDown(event: KeyboardEvent) {
      const isComposing = event.nativeEvent.isComposing || event.keyCode === COMPOSITION_KEY_CODE;
      const command = isComposing ? undefined : commandFor(event);
      if (command) event.preventDefault();
      command?.();
    },
    onBlur() {
      finish();
      editing.saveDraft();
    },
    onCopy: forBlock(copy),
    onCut: forBlock((data) => copy(data).then(clear)),
    onPaste: forBlock((data) => actions.paste(data.getData("text/plain"))),
  };

  return { viewport, cursor, column, block, edit, field, saving, actions, rowAt, leftOf, select, goTo, begin, toggle };
}
