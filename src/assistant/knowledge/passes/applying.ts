import type { Change } from "#runtime";
import { findItem, type Item } from "#workspace/items";
import { areReadable } from "../evidence.ts";
import { type KnowledgePage, knowledgePage } from "../kind.ts";
import { composePage } from "../pages/composing.ts";
import { newsOf, type Proposal } from "../pages/drafts.ts";
import { addPassage, passagesOf, shownAmong } from "../pages/passages.ts";
import { pageOnTopic } from "../pages/store.ts";
import { linkPage } from "../pages/writing.ts";
import { propose, type Result, verdictOn } from "../updating.ts";
import { shareKept } from "../words.ts";
import type { Planned } from "./drafting.ts";

/** With its page as that is now. Undefined if the page or a source has gone from its readers while the model wrote. */
async function proposalOf({ db }: Change, home: Item, { pageId, draft }: Planned): Promise<Proposal | undefined> {
  const { heading, sources } = draft.content;
  const page = await (pageId ? findItem(db, knowledgePage, pageId) : pageOnTopic(db, home.id, heading, sources));
  if ((pageId && page?.archived_at !== null) || !(await areReadable(db, page ?? home, sources))) return undefined;
  return { collectionId: home.id, page, draft: page && !pageId ? { ...draft, action: "append" } : draft };
}

/** An echo would stand on the page if what covers it were withheld, so it is kept only if it could be added now. */
async function corroborate(change: Change, proposal: Proposal, page: KnowledgePage): Promise<Result> {
  const { content } = proposal.draft;
  if ((await verdictOn(change, proposal)) === "apply") {
    const passages = await passagesOf(change.db, page);
    const [closest] = shownAmong(passages)
      .map((passage) => ({ ...passage, likeness: shareKept(content.text, passage.content.text) }))
      .sort((one, other) => other.likeness - one.likeness);
    const number = passages.length + 1;
    await addPassage(change.db, page.id, { number, place: number, replaced_by: closest?.number ?? null, content });
    await composePage(change, page.id, { isChecked: true });
  }
  return { outcome: "corroborated", page_id: page.id, conflict_id: null };
}

/** All of a source's drafts, or none if one of them no longer fits. */
export async function applyPlan(change: Change, home: Item, plan: readonly Planned[]): Promise<Result[] | undefined> {
  for (const planned of plan) if (!(await proposalOf(change, home, planned))) return undefined;

  const results: Result[] = [];
  for (const planned of plan) {
    const proposal = (await proposalOf(change, home, planned)) as Proposal;
    const { page, draft } = proposal;
    const { outcome, page_id, conflict_id } = await (page && draft.content.isEcho
      ? corroborate(change, proposal, page)
      : propose(change, proposal));
    results.push({ outcome, page_id, conflict_id });
  }
  // Once more, for links to the pages that were made later in this list.
  for (const [index, { outcome, page_id }] of results.entries()) {
    const page =
      outcome === "created" || outcome === "appended"
        ? await findItem(change.db, knowledgePage, page_id ?? "")
        : undefined;
    const { draft } = plan[index] as Planned;
    if (page) await linkPage(change, page, draft.links, newsOf(draft).sources[0]);
  }
  return results;
}
