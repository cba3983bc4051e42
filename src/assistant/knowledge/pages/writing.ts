import type { Change } from "#runtime";
import { collection, createItem, fileItem, findItem, type Item } from "#workspace/items";
import { adoptHeldPages } from "../conflicts/store.ts";
import { tell } from "../events.ts";
import { type KnowledgePage, knowledgePage, type Link } from "../kind.ts";
import { keyOf } from "../words.ts";
import { asServer, composePage } from "./composing.ts";
import { newsOf, type Proposal, withDraft } from "./drafts.ts";
import { addPassage, type Content, passagesOf, type Shown } from "./passages.ts";
import { maintainedBy } from "./store.ts";

/** A page starts with the owner and the readers of its collection. */
async function createPage(change: Change, home: Item, { heading, text }: Content): Promise<KnowledgePage> {
  const { title, ...named } = heading;
  const page = await createItem(change, knowledgePage, {
    ...{ title, body: text, owner: home.owner, visibility: home.visibility, isFromOutside: true },
    data: {
      ...named,
      collection_id: home.id,
      status: "compiled",
      ...{ confirmed_by: null, confirmed_at: null, is_as_confirmed: false },
      ...{ withheld: 0, has_lost_text: false, is_set_aside: false },
    },
  });
  await change.db
    .insertInto("knowledge_pages")
    .values({
      id: page.id,
      collection_id: home.id,
      key: heading.key,
      page_kind: heading.page_kind,
      words: "",
      checked_at: change.now,
      stale_at: null,
    })
    .execute();
  await fileItem(asServer(change), knowledgePage, page, { collection: home.id });
  await adoptHeldPages(change, page);
  return page;
}

/** Applies an update that the boundary or a person has allowed. What a person writes or accepts is thereby confirmed. */
export async function writeDraft(change: Change, { collectionId, page: existing, draft }: Proposal) {
  const { db, actor } = change;
  const page =
    existing ?? (await createPage(change, (await findItem(db, collection, collectionId)) as Item, draft.content));
  const before = await passagesOf(db, page);
  for (const [index, passage] of withDraft(before, draft).entries()) {
    if (index >= before.length) await addPassage(db, page.id, passage as Shown);
    else if (passage !== before[index])
      await db
        .updateTable("knowledge_passages")
        .set({ replaced_by: passage.replaced_by })
        .where((row) => row.and({ page_id: page.id, number: passage.number }))
        .execute();
  }
  await linkPage(change, page, draft.links, newsOf(draft).claims[0]?.source_id);

  const written = await composePage(change, page.id, {
    isChecked: true,
    isConfirmed: actor.isPerson,
    isActorsOwn: true,
  });
  const about = { subject: page.id, collection_id: collectionId, action: draft.action };
  await tell(change, written, existing ? "page_updated" : "page_created", about);
  return written;
}

/** Links to the pages of its collection that have these keys. Other keys are left out. */
export async function linkPage({ db }: Change, page: KnowledgePage, links: readonly Link[], source_id?: string) {
  for (const { key, relation } of links) {
    const named = maintainedBy(db, page.data.collection_id).select("page.id").where("page.key", "=", keyOf(key));
    const target = await named.where("page.id", "!=", page.id).executeTakeFirst();
    if (!target) continue;
    await db
      .insertInto("knowledge_links")
      .values({ from_id: page.id, to_id: target.id, relation, source_id: source_id ?? null })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
