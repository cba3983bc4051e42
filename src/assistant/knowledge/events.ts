import type { Change } from "#runtime";
import { audienceOf, collection, findItem, type Item } from "#workspace/items";
import { isForEveryone } from "./evidence.ts";
import { knowledgePage } from "./kind.ts";

type Data = Record<string, string | number | boolean | null>;

/** An event for the readers of a page or a collection. It names the collection only if all of them may see that. */
export async function tell(
  change: Change,
  readers: Item,
  verb: string,
  { subject, collection_id, ...data }: Data & { subject: string; collection_id: string },
): Promise<number> {
  const home = readers.id === collection_id ? readers : await findItem(change.db, collection, collection_id);
  const isHidden = !home || (isForEveryone(readers) && !isForEveryone(home));
  return change.emit(`knowledge.${verb}`, {
    subject,
    audience: audienceOf(readers === home ? collection : knowledgePage, readers),
    data: { collection_id: isHidden ? null : collection_id, ...data },
  });
}
