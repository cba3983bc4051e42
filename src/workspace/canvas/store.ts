import type { Db } from "#storage";

/** A removed element keeps its row and none of its content, so that a page that was away hears of the removal. */
export interface ElementRow {
  item_id: string;
  id: string;
  /** The version of its canvas that last changed it. */
  version: number;
  /** The length of `state`, and 0 once it is removed. */
  chars: number;
  /** JSON: the few fields that the canvas's text is made from. Every save renders that text. */
  outline: string | null;
  /** JSON: all of its fields. */
  state: string | null;
}

declare module "#storage" {
  interface Tables {
    canvas_elements: ElementRow;
  }
}

const ROWS_PER_INSERT = 500;

export const elementsOf = (db: Db, id: string) => db.selectFrom("canvas_elements").where("item_id", "=", id);
export const liveElementsOf = (db: Db, id: string) => elementsOf(db, id).where("chars", ">", 0);

export async function outlinesOf<Outline>(db: Db, canvasId: string): Promise<(Outline & { id: string })[]> {
  const rows = await liveElementsOf(db, canvasId).select(["id", "outline"]).orderBy("id").execute();
  return rows.map(({ id, outline }) => ({ ...JSON.parse(outline ?? "{}"), id }));
}

export async function sizeOf(db: Db, canvasId: string) {
  const { count, chars } = await liveElementsOf(db, canvasId)
    .select(({ fn }) => [fn.countAll().as("count"), fn.sum("chars").as("chars")])
    .executeTakeFirstOrThrow();
  return { count: Number(count), chars: Number(chars) };
}

export async function putElements(db: Db, rows: readonly ElementRow[]): Promise<void> {
  for (let first = 0; first < rows.length; first += ROWS_PER_INSERT) {
    await db
      .insertInto("canvas_elements")
      .values(rows.slice(first, first + ROWS_PER_INSERT))
      .onConflict((row) =>
        row.columns(["item_id", "id"]).doUpdateSet(({ ref }) => ({
          version: ref("excluded.version"),
          chars: ref("excluded.chars"),
          outline: ref("excluded.outline"),
          state: ref("excluded.state"),
        })),
      )
      .execute();
  }
}
