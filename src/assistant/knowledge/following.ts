// Keeps pages and conflicts within their sources' access, in the commit that changes that access.
import { conflict, forbidden, SERVER } from "#kernel";
import { type Change, on } from "#runtime";
import { collection, findItem, type Item, itemDestroying, itemSaved, itemUnfiled } from "#workspace/items";
import { conflictsCiting, reconcileConflicts, suspend } from "./conflicts/store.ts";
import { forgetReading, mayAllRead } from "./evidence.ts";
import { type KnowledgePage, knowledgePage } from "./kind.ts";
import { composePage } from "./pages/composing.ts";
import { erasePassages } from "./pages/passages.ts";

const isPage = (item: Item): item is KnowledgePage => item.kind === knowledgePage.name;

async function dependentsOf({ db }: Change, sourceId: string) {
  const cited = await db
    .selectFrom("knowledge_citations")
    .select("page_id")
    .where("source_id", "=", sourceId)
    .execute();
  const conflicts = await conflictsCiting(db, sourceId);
  const pages = new Set([...cited, ...conflicts].flatMap(({ page_id }) => page_id ?? []));
  return { pages, conflicts };
}

const followCollection = (change: Change, home: Item) =>
  reconcileConflicts(change, home, { isGone: home.archived_at !== null });

async function followSource(change: Change, source: Item) {
  const { id } = source;
  const { pages, conflicts } = await dependentsOf(change, id);
  for (const pageId of pages) {
    const page = await composePage(change, pageId);
    // By the time that it can be read again, the page may have been rewritten without it.
    if (!mayAllRead(page, source)) await forgetReading(change.db, page.data.collection_id, id);
  }
  for (const homeId of new Set(conflicts.flatMap((row) => (row.page_id === null ? row.collection_id : []))))
    await followCollection(change, (await findItem(change.db, collection, homeId)) as Item);
}

/** A member has shared a page, or moved it into or out of the trash. */
async function followPage(change: Change, before: KnowledgePage, page: KnowledgePage) {
  const { status, confirmed_at, is_set_aside } = page.data;
  if (is_set_aside) throw conflict("All of this page rests on sources that are gone. It comes back when they do.");
  const isSettling = confirmed_at !== null || status === "contradicted";
  if (page.archived_at !== null && isSettling && !change.actor.isPerson)
    throw forbidden("Only a person in the web app can delete a page that is confirmed or contradicted.");

  const composed = await composePage(change, page.id);
  const isWidened = before.visibility === "private" && page.visibility === "workspace";
  // Sharing would otherwise be a way to take text off a page, or a contradiction out of the queue.
  if (isWidened && (composed.body !== page.body || composed.data.status !== status))
    throw conflict("This page rests on sources that not every member may read. Share those first.");
}

export const following = [
  on(itemSaved, async (change, { before, item }) => {
    if (!before || before.shelf === item.shelf) return;
    if (item.kind === collection.name) await followCollection(change, item);
    else if (!isPage(item)) await followSource(change, item);
    else if (item.updated_by !== SERVER.name) await followPage(change, before as KnowledgePage, item);
  }),

  // Its key would be free again, and a new page is not held as a replacement is.
  on(itemUnfiled, async ({ db, actor }, { item, from }) => {
    if (item.kind !== knowledgePage.name || actor.isPerson) return;
    if ((await findItem(db, knowledgePage, item.id))?.data.collection_id === from.id)
      throw forbidden(
        "Only a person in the web app can take a knowledge page out of the collection that maintains it.",
      );
  }),

  on(itemDestroying, async (change, { id }) => {
    const { db } = change;
    const { pages, conflicts } = await dependentsOf(change, id);
    const about = await db.selectFrom("knowledge_conflicts").selectAll().where("subject_id", "=", id).execute();
    for (const row of [...conflicts, ...about]) {
      if (row.status === "open") await suspend(change, row);
      await db.deleteFrom("knowledge_conflicts").where("id", "=", row.id).execute();
    }
    for (const pageId of pages) {
      await erasePassages(db, pageId, id);
      await composePage(change, pageId);
    }
  }),
];
