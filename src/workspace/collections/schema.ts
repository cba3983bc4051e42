import { z } from "zod";
import type { View } from "#runtime";
import { type collection, ItemShape, type Kind, type Listed, presentItems } from "#workspace/items";
import { sizeOf, talliesOf } from "./sizes.ts";

export const common = { who: "member", toolset: "workspace" } as const;

export const Size = z.object({ item_count: z.int(), counts: z.record(z.string(), z.int()), tokens: z.int() });
export const Collection = ItemShape.omit({ collections: true }).extend({
  name: z.string(),
  description: z.string(),
  ...Size.shape,
});

type Data = z.output<typeof collection.data>;

export async function presentCollections(view: View, kinds: readonly Kind[], rows: Listed<Data>[]) {
  const ids = rows.map(({ id }) => id);
  const tallies = await talliesOf(view, kinds, ids);
  return (await presentItems(view, rows)).map((shown) => ({
    ...shown,
    name: shown.title,
    ...sizeOf(tallies.filter(({ collection_id }) => collection_id === shown.id)),
  }));
}

export const presentCollection = async (view: View, kinds: readonly Kind[], row: Listed<Data>) =>
  (await presentCollections(view, kinds, [row]))[0] as z.input<typeof Collection>;
