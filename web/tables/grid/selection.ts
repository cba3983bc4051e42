import { useState } from "react";

export interface Place {
  row: number;
  column: number;
}

export interface Block {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** The empty row at the end. The cursor stays on it when other rows come or go. */
export const NEW_ROW = Number.POSITIVE_INFINITY;

/** The cursor, and the block of cells between it and where Shift or a drag has reached. Row `total` is the new one. */
export function useSelection(total: number, columns: number) {
  const [ends, setEnds] = useState({ cursor: { row: 0, column: 0 }, reach: { row: 0, column: 0 } });
  const inGrid = ({ row, column }: Place) => ({
    row: Math.max(0, Math.min(row, total)),
    column: Math.max(0, Math.min(column, columns - 1)),
  });
  const kept = (place: Place) => ({ ...inGrid(place), ...(place.row >= total && { row: NEW_ROW }) });
  const [cursor, reach] = [inGrid(ends.cursor), inGrid(ends.reach)];
  const block: Block = {
    top: Math.min(cursor.row, reach.row),
    bottom: Math.max(cursor.row, reach.row),
    left: Math.min(cursor.column, reach.column),
    right: Math.max(cursor.column, reach.column),
  };
  return {
    cursor,
    reach,
    block,
    inGrid,
    select: (from: Place, to = from) => setEnds({ cursor: kept(from), reach: kept(to) }),
  };
}

/** Where a key leads from a place, before that is held within the grid. */
export function stepFor(
  key: string,
  isFar: boolean,
  { row, column }: Place,
  size: { total: number; page: number },
): Place | undefined {
  const [first, lastRow, lastColumn] = [0, Math.max(size.total - 1, row), Number.POSITIVE_INFINITY];
  return {
    ArrowUp: { row: isFar ? first : row - 1, column },
    ArrowDown: { row: isFar ? lastRow : row + 1, column },
    ArrowLeft: { row, column: isFar ? first : column - 1 },
    ArrowRight: { row, column: isFar ? lastColumn : column + 1 },
    PageUp: { row: row - size.page, column },
    PageDown: { row: row + size.page, column },
    Home: { row: isFar ? first : row, column: first },
    End: { row: isFar ? lastRow : row, column: lastColumn },
  }[key];
}
