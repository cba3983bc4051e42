import { conflict, preview } from "#kernel";
import { on } from "#runtime";
import { collection, itemSaved, titledItems } from "#workspace/items";

/** Things are filed by name, so no member has two collections of one name, whether made, renamed or restored. */
export const keepNamesApart = on(itemSaved, async (change, { before, item }) => {
  if (item.kind !== collection.name || item.archived_at !== null) return;
  if (before?.archived_at === null && before.folded_title === item.folded_title) return;
  const holder = await titledItems(change, [collection], item.title)
    .select("id")
    .where("owner", "=", item.owner)
    .where("id", "!=", item.id)
    .executeTakeFirst();
  if (holder) {
    throw conflict(
      `There is already a collection named ${preview(item.title, 60)}: ${holder.id}. Rename that one first.`,
    );
  }
});
