import { createContext, use, useRef, useState } from "react";
import type { Item } from "./kind.ts";

export type Selectable = Pick<Item, "id" | "title" | "can_manage">;

/** Only rows on the page count as selected: one that a filter hides or someone deletes drops out. */
export function useSelection<Row extends Selectable>(rows: readonly Row[]) {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const anchor = useRef<string>(undefined);
  const indexOf = (id?: string) => rows.findIndex((row) => row.id === id);
  return {
    rows,
    selected: rows.filter(({ id }) => ids.has(id)),
    has: (id: string) => ids.has(id),
    selectAll: () => setIds(new Set(rows.map(({ id }) => id))),
    clear: () => setIds(new Set()),
    /** With `isRange`, every row from the one toggled last follows. */
    toggle(id: string, isRange: boolean) {
      const ends = [indexOf(id), indexOf(isRange && indexOf(anchor.current) >= 0 ? anchor.current : id)];
      const next = new Set(ids);
      for (const row of rows.slice(Math.min(...ends), Math.max(...ends) + 1))
        next[ids.has(id) ? "delete" : "add"](row.id);
      anchor.current = id;
      setIds(next);
    },
  };
}

export type Selection<Row extends Selectable = Selectable> = ReturnType<typeof useSelection<Row>>;
export const SelectionContext = createContext<Selection | undefined>(undefined);

/** The box that selects an item for the bulk bar. Outside an `ItemsPage` it draws nothing. */
export function SelectItem({ item }: { item: Selectable }) {
  const selection = use(SelectionContext);
  if (!selection) return null;
  return (
    <label className="relative z-1 -m-2 flex shrink-0 cursor-pointer p-2">
      <input
        type="checkbox"
        data-selects
        aria-label={`Select ${item.title}`}
        checked={selection.has(item.id)}
        onChange={({ nativeEvent }) => selection.toggle(item.id, (nativeEvent as MouseEvent).shiftKey)}
        className="size-4 cursor-pointer accent-action"
      />
    </label>
  );
}
