import { useRef, useState } from "react";
import type { Ambiguity } from "#workspace/tables";
import { ApiError, type Input } from "../../api/client.ts";
import { write } from "../../api/operations.ts";
import { toast } from "../../ui/toast.tsx";
import { countOf, type Row } from "../columns.ts";

type Spelling = Pick<Input<"POST /tables/:id/rows/save">, "date_order" | "decimal">;

/** The server found two readings of a value. Without an answer, nothing is saved. */
export interface Doubt extends Ambiguity {
  answer(value?: string): void;
}

const MAX_UNDOS = 50;

/** Saves changes in the order that they were made, and shows each at once. */
export function useSaving(id: string) {
  const [unsaved, setUnsaved] = useState<Row[][]>([]);
  const [doubt, setDoubt] = useState<Doubt>();
  const latest = useRef<Promise<unknown>>(Promise.resolve());
  const undos = useRef<(() => Promise<unknown>)[]>([]);

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = latest.current.then(work);
    latest.current = turn.catch(() => {});
    return turn;
  }

  async function send(rows: Row[], spelling: Spelling = {}): Promise<{ added_row_ids: number[] }> {
    try {
      return await write("POST /tables/:id/rows/save", { id, rows, ...spelling });
    } catch (error) {
      const ambiguous = error instanceof ApiError && (error.answer.ambiguous as Ambiguity | undefined);
      if (!ambiguous || spelling[ambiguous.option]) throw error;
      const value = await new Promise((answer) => setDoubt({ ...ambiguous, answer }));
      setDoubt(undefined);
      if (!value) throw error;
      return send(rows, { ...spelling, [ambiguous.option]: value });
    }
  }

  const remove = (row_ids: number[]) => write("DELETE /tables/:id/rows", { id, row_ids });

  return {
    doubt,
    isSaving: unsaved.length > 0,

    withUnsaved(row: Row | undefined): Row | undefined {
      const changes = unsaved.flat().filter(({ _id }) => _id !== undefined && _id === row?._id);
      return changes.length > 0 ? Object.assign({}, row, ...changes) : row;
    },

    /** Each change holds only the cells to set. It is of the row at its place in `before`, or else a new row. */
    save(changes: Row[], before: Row[] = []): Promise<void> {
      const rows = changes.map((change, at) => ({ ...change, _id: before[at]?._id }));
      const former = before.map((row, at) =>
        Object.fromEntries(Object.keys(rows[at] ?? {}).map((name) => [name, row[name]])),
      );
      setUnsaved((all) => [...all, rows]);
      return inTurn(async () => {
        const { added_row_ids: added } = await send(rows);
        const undo = () => Promise.all([former.length > 0 && send(former), added.length > 0 && remove(added)]);
        undos.current = [...undos.current, undo].slice(-MAX_UNDOS);
      }).finally(() => setUnsaved((all) => all.filter((each) => each !== rows)));
    },

    undo: () => inTurn(async () => undos.current.pop()?.()),

    async deleteRows(rows: Row[]): Promise<void> {
      const { deleted } = await inTurn(() => remove(rows.map(({ _id }) => Number(_id))));
      toast(`Deleted ${countOf(deleted, "row")}.`, () => write("POST /tables/:id/rows", { id, rows }));
    },
  };
}

export type Saving = ReturnType<typeof useSaving>;
