import type { View } from "#runtime";
import { type Kind, visibleItems } from "#workspace/items";

/** No tokenizer is right for every model, and this is near enough to judge what fits. */
const CHARS_PER_TOKEN = 4;

export const tokensIn = (chars: number) => Math.ceil(chars / CHARS_PER_TOKEN);

/** How much the caller may see of each collection, by kind. */
export async function talliesOf(view: View, kinds: readonly Kind[], ids: string[]) {
  if (ids.length === 0) return [];
  return visibleItems(view, kinds, { isNarrowed: true })
    .innerJoin("collection_items", "item_id", "items.id")
    .where("collection_id", "in", ids)
    .select(({ fn }) => ["collection_id", "kind", fn.countAll().as("items"), fn.sum("chars").as("chars")])
    .groupBy(["collection_id", "kind"])
    .orderBy("kind")
    .execute();
}

/** Of several collections together. An item that is in more than one counts once. */
export async function combinedSize(view: View, kinds: readonly Kind[], ids: string[]) {
  const filed = view.db.selectFrom("collection_items").select("item_id").where("collection_id", "in", ids);
  const tallies = await visibleItems(view, kinds, { isNarrowed: true })
    .where("id", "in", filed)
    .select(({ fn }) => ["kind", fn.countAll().as("items"), fn.sum("chars").as("chars")])
    .groupBy("kind")
    .orderBy("kind")
    .execute();
  return sizeOf(tallies);
}

export function sizeOf(tallies: readonly { kind: string; items: unknown; chars: unknown }[]) {
  const chars = tallies.reduce((sum, tally) => sum + Number(tally.chars), 0);
  return {
    item_count: tallies.reduce((sum, tally) => sum + Number(tally.items), 0),
    counts: Object.fromEntries(tallies.map(({ kind, items }) => [kind, Number(items)])),
    tokens: tokensIn(chars),
  };
}
