import { onDecision, tellRequester } from "#bus/reviews";
import type { Change } from "#runtime";
import { collection, findItem, type Item } from "#workspace/items";
import { type KnowledgePage, knowledgePage } from "../kind.ts";
import { composePage } from "../pages/composing.ts";
import type { Proposal } from "../pages/drafts.ts";
import { pageOnTopic } from "../pages/store.ts";
import { writeDraft } from "../pages/writing.ts";
import type { ConflictRow } from "../tables.ts";
import { CONFLICT_REVIEW, draftOf, setConflict, tellOfConflict } from "./store.ts";

/** What accepting it would do now. A new page is added to one on its topic that has come back meanwhile. */
async function proposalOf({ db }: Change, row: ConflictRow): Promise<Proposal> {
  const draft = draftOf(row);
  const { collection_id: collectionId, page_id } = row;
  if (page_id !== null) return { collectionId, page: await findItem(db, knowledgePage, page_id), draft };
  const page = await pageOnTopic(db, collectionId, draft.content.heading, draft.content.sources);
  return { collectionId, page, draft: page ? { ...draft, action: "append" } : draft };
}

export const decisions = onDecision(CONFLICT_REVIEW, async (change, review, { decision, note }) => {
  const { db } = change;
  const found = db.selectFrom("knowledge_conflicts").selectAll().where("id", "=", review.subject);
  const row = await found.executeTakeFirstOrThrow();
  const status = decision === "accept" ? "accepted" : "kept";
  await setConflict(db, row.id, { status, recommendation: null });

  let page: KnowledgePage | undefined;
  if (status === "accepted") page = await writeDraft(change, await proposalOf(change, row));
  else if (row.page_id !== null)
    page = await composePage(change, row.page_id, { isConfirmed: true, isActorsOwn: true });

  const page_id = page?.id ?? null;
  await setConflict(db, row.id, { page_id });
  const subject = page ?? ((await findItem(db, collection, row.collection_id)) as Item);
  await tellOfConflict(change, { ...row, status, page_id }, subject, "conflict_resolved");
  const text = `${status === "accepted" ? "Accepted" : "Declined"} the knowledge update ${row.id}.`;
  await tellRequester(change, review.requested_by, { about: review.id, text, note });
});
