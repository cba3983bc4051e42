import { on } from "#runtime";
import { file } from "#workspace/files";
import { archiveItem, findItem, itemSaved, restoreItem, saveItem } from "#workspace/items";
import { inboundMessage } from "./kind.ts";

/** Attachments are files of their own. Whoever hides or deletes a message means them too. */
export const attachmentsFollow = on(itemSaved, async (change, { before, item }) => {
  if (item.kind !== inboundMessage.name || !before) return;
  const { visibility, archived_at } = item;
  for (const { file_id } of inboundMessage.data.parse(item.data).attachments) {
    const attached = file_id && (await findItem(change.db, file, file_id));
    if (!attached) continue;
    if (visibility !== before.visibility) await saveItem(change, file, attached, { visibility });
    else if (archived_at !== null && attached.archived_at === null) await archiveItem(change, file, attached);
    else if (before.archived_at !== null && attached.archived_at === before.archived_at)
      await restoreItem(change, file, attached);
  }
});
