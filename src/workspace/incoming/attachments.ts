// Attachments are files of their own. Whoever hides or deletes a message means them too.
import { on, type View } from "#runtime";
import { file } from "#workspace/files";
import { archiveItem, findItem, type Item, itemDestroying, itemSaved, restoreItem, saveItem } from "#workspace/items";
import { inboundMessage } from "./kind.ts";

async function* filesOf({ db }: View, item: Item) {
  if (item.kind !== inboundMessage.name) return;
  for (const { file_id } of inboundMessage.data.parse(item.data).attachments) {
    const attached = file_id && (await findItem(db, file, file_id));
    if (attached) yield attached;
  }
}

export const attachmentsFollow = [
  on(itemSaved, async (change, { before, item }) => {
    if (!before) return;
    const { visibility, archived_at } = item;
    for await (const attached of filesOf(change, item)) {
      if (visibility !== before.visibility) await saveItem(change, file, attached, { visibility });
      else if (archived_at !== null && attached.archived_at === null) await archiveItem(change, file, attached);
      else if (before.archived_at !== null && attached.archived_at === before.archived_at)
        await restoreItem(change, file, attached);
    }
  }),
  // Only to the trash: nobody named them for what cannot be undone. One that was taken out of it again stays.
  on(itemDestroying, async (change, item) => {
    if (item.archived_at !== null) return;
    for await (const attached of filesOf(change, item)) {
      if (attached.archived_at === null) await archiveItem(change, file, attached);
    }
  }),
];
