import { z } from "zod";
import { invalid } from "#kernel";
import { type Change, operation } from "#runtime";
import {
  collection,
  collectionFor,
  fileItem,
  ItemRef,
  isFileable,
  type Kind,
  MAX_AT_ONCE,
  requireAnyItem,
  requireItem,
  Title,
  unfileItem,
} from "#workspace/items";
import { common } from "./schema.ts";

const Items = {
  id: ItemRef.optional(),
  ids: z.array(ItemRef).max(MAX_AT_ONCE).optional().describe(`Or up to ${MAX_AT_ONCE} items`),
};
const Filed = z.object({ collection_id: z.string(), ids: z.array(z.string()) });

async function itemsNamed(
  change: Change,
  kinds: readonly Kind[],
  { id, ids = [] }: z.output<z.ZodObject<typeof Items>>,
) {
  const refs = new Set(id ? [id, ...ids] : ids);
  if (refs.size === 0) throw invalid("Give the item as id, or several as ids.");
  const found = [];
  for (const ref of refs) found.push(await requireAnyItem(change, kinds, ref));
  return found;
}

/** `add_todo_to_collection {todo_id}` and its like, for callers who know a tool for each kind. */
function namesByKind(kinds: readonly Kind[]) {
  const names = kinds.filter(isFileable).flatMap(({ name, alias }) => (alias ? [name, alias] : name));
  const fields = names.flatMap((name) => [name, `${name}_id`, `${name}_title`]);
  return {
    aliases: names.map((name) => `add_${name}_to_collection`),
    argumentAliases: Object.fromEntries(fields.map((field) => [field, "id"])),
  };
}

export const filing = (kinds: readonly Kind[]) =>
  [
    operation({
      ...common,
      name: "add_to_collection",
      summary: "File items of any kind in a collection. That gives nobody access to them.",
      http: "POST /collections/add",
      ...namesByKind(kinds),
      effect: "write",
      input: z.object({ collection: Title.describe("Its name or id. A new name makes one"), ...Items }),
      output: Filed,
      async run(change, input) {
        const found = await itemsNamed(change, kinds, input);
        const { id } = await collectionFor(change, input.collection);
        for (const { kind, item } of found) await fileItem(change, kind, item, { collection: id });
        return { collection_id: id, ids: found.map(({ item }) => item.id) };
      },
    }),
    operation({
      ...common,
      name: "remove_from_collection",
      summary: "Take items out of a collection. The items themselves stay.",
      http: "POST /collections/remove",
      effect: "write",
      destructive: true,
      input: z.object({ collection: Title.describe("Its name or id"), ...Items }),
      output: Filed,
      async run(change, input) {
        const target = await requireItem(change, collection, input.collection);
        const found = await itemsNamed(change, kinds, input);
        for (const { kind, item } of found) await unfileItem(change, kind, item, target);
        return { collection_id: target.id, ids: found.map(({ item }) => item.id) };
      },
    }),
  ] as const;
