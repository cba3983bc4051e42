// What can be done to the selected block of cells.
import { guarded } from "#workspace/cells";
import { type Column, countOf, isNumeric, type Row, textOf, valueFor } from "../columns.ts";
import { fromClipboard, toClipboard } from "./clipboard.ts";
import { type Rows, range } from "./rows.ts";
import type { Saving } from "./saving.ts";
import type { Block } from "./selection.ts";

interface Sheet {
  columns: Column[];
  rows: Rows;
  saving: Saving;
  total: number;
  timeZone: string;
}

export function blockActions({ columns, rows, saving, total, timeZone }: Sheet, { top, bottom, left, right }: Block) {
  const selected = async (last = bottom) =>
    (await rows.between(top, last)).map((row) => saving.withUnsaved(row) as Row);
  const asText = (chosen: Row[]) =>
    toClipboard(
      chosen.map((row) =>
        columns.slice(left, right + 1).map((column) => {
          const text = textOf(column, row, timeZone);
          return isNumeric(column) ? text : guarded(text);
        }),
      ),
    );

  /** Rows past the last are added. */
  async function put(cells: string[][]) {
    const before = await selected(top + cells.length - 1);
    const width = Math.max(...cells.map((texts) => texts.length));
    if (left + width > columns.length) {
      throw new Error(
        `That has ${countOf(width, "column")}, and ${columns.length - left} fit from here. Nothing was pasted.`,
      );
    }
    const changes = cells.map((texts) =>
      Object.fromEntries(
        columns.slice(left, left + texts.length).map((column, at) => [column.name, valueFor(column, texts[at] ?? "")]),
      ),
    );
    if (changes.length > 0) await saving.save(changes, before);
  }

  const fill = (text: string, last: number) => put(range(top, last).map(() => range(left, right).map(() => text)));

  return {
    clear: () => fill("", Math.min(bottom, total - 1)),
    deleteRows: async () => saving.deleteRows(await selected()),

    /** One value fills the whole block. */
    async paste(text: string) {
      const cells = fromClipboard(text);
      const only = cells.length === 1 && cells[0]?.length === 1 ? cells[0][0] : undefined;
      await (only === undefined ? put(cells) : fill(only, bottom));
    },

    /** A promise only if rows must be loaded first: a browser takes text for its clipboard most readily during the event. */
    text(): string | Promise<string> {
      const loaded = range(top, Math.min(bottom, total - 1)).map((index) => saving.withUnsaved(rows.at(index)));
      return loaded.every((row) => row !== undefined) ? asText(loaded) : selected().then(asText);
    },
  };
}
