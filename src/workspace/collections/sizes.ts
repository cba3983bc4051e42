import type { View } from "#runtime";
import { type Kind, visibleItems } from "#workspace/items";

/** No tokenizer is right for every model, and this is near enough to judge what fits. */
const CHARS_PER_TOKEN = 4;

/** How much the caller may see of each collection, by kind. */
export async function talliesOf(view: View, kinds: readonly Kind[], ids: string[]) {
  if (ids.length === 0) return [];
  return visibleItems(view, kinds)
    .innerJoin("collection_items", "item_id", "items.id")
    .where("collection_id", "in", ids)
    .select(({ fn }) => ["collection_id", "kind", fn.countAll().as("items"), fn.sum("chars").as("chars")])
    .groupBy(["collection_id", "kind"])
    .execute();
}

export function sizeOf(tallies: readonly { kind: string; items: unknown; chars: unknown }[]) {
  const chars = tallies.reduce((sum, tally) => sum + Number(tally.chars), 0);
  return {
    item_count: tallies.reduce((sum, tally) => sum + Number(tally.items), 0),
    counts: Object.fromEntries(tallies.map(({ kind, items }) => [kind, Number(items)])),
    tokens: Math.ceil(chars / CHARS_PER_TOKEN),
  };
}
