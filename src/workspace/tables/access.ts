import type { View } from "#runtime";
import { checkMay, mayEdit, requireItem } from "#workspace/items";
import { type Table, table } from "./kind.ts";

/** Rows and columns are part of the item: whoever may edit it may change them. */
export async function requireEditable(view: View, ref: string): Promise<Table> {
  const item = await requireItem(view, table, ref);
  checkMay(mayEdit, view, table, item);
  return item;
}
