import { useEffect, useRef, useState } from "react";
import { toastError } from "../../ui/toast.tsx";
import { type Column, type Row, textOf, valueFor } from "../columns.ts";
import type { Saving } from "./saving.ts";

/** It holds the row itself, so that a change reaches that row even if others have moved it meanwhile. */
interface Edit {
  /** Undefined for the new row. */
  row: Row | undefined;
  column: Column;
  text: string;
}

/**
 * The cell being typed in, and the new row. That is saved whole when the cursor leaves it: saved cell by cell, a sort
 * or a filter would take it away half written.
 */
export function useEditing(saving: Saving, timeZone: string) {
  const [edit, setEdit] = useState<Edit>();
  const [draft, showDraft] = useState<Row>({});
  // One key can both finish a cell and leave the row.
  const latestDraft = useRef(draft);
  function setDraft(row: Row) {
    latestDraft.current = row;
    showDraft(row);
  }

  function set(row: Row | undefined, { name }: Column, value: unknown): Promise<void> {
    if (row) return saving.save([{ [name]: value }], [row]);
    setDraft({ ...latestDraft.current, [name]: value });
    return Promise.resolve();
  }

  function saveDraft() {
    const row = latestDraft.current;
    if (Object.values(row).every((value) => value === "")) return;
    setDraft({});
    saving.save([row]).catch((error) => {
      toastError(error);
      if (Object.keys(latestDraft.current).length === 0) setDraft(row);
    });
  }

  const onLeaving = useRef(saveDraft);
  onLeaving.current = saveDraft;
  useEffect(() => () => onLeaving.current(), []);

  return {
    edit,
    draft,
    setEdit,
    set,
    saveDraft,
    discardDraft: () => setDraft({}),

    /** `onRefused` may give the text back to its cell. */
    finish(onRefused: (edit: Edit) => void) {
      setEdit(undefined);
      if (!edit || edit.text === textOf(edit.column, edit.row ?? draft, timeZone)) return;
      // Text that is no JSON is refused as the server would refuse it: after the cursor has moved on.
      const save = async () => set(edit.row, edit.column, valueFor(edit.column, edit.text));
      save().catch((error) => {
        toastError(error);
        onRefused(edit);
      });
    },
  };
}
