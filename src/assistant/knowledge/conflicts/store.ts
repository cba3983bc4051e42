import { findMember } from "#bus/members";
import { fileReview, findReview, withdrawReview } from "#bus/reviews";
import { newId } from "#kernel";
import type { Change } from "#runtime";
import type { Db } from "#storage";
import { collection, findItem, fold, type Item } from "#workspace/items";
import { REASONS, type Reason } from "../boundary.ts";
import { tell } from "../events.ts";
import { forgetReading, readability } from "../evidence.ts";
import type { KnowledgePage } from "../kind.ts";
import { type Draft, gistOf, newsOf, type Proposal } from "../pages/drafts.ts";
import type { ConflictRow } from "../tables.ts";

export const CONFLICT_REVIEW = "knowledge_conflict";
/** In one collection. Beyond it nothing more is proposed there until a person has decided some. */
export const MAX_OPEN = 100;

export const draftOf = ({ draft }: ConflictRow): Draft => JSON.parse(draft);
export const kindOf = (reason: Reason) => (reason === "contradiction" ? "contradiction" : "held");

export const setConflict = (db: Db, id: string, values: Partial<ConflictRow>) =>
  db.updateTable("knowledge_conflicts").set(values).where("id", "=", id).execute();

export const conflictsCiting = (db: Db, sourceId: string) =>
  db
    .selectFrom("knowledge_conflict_sources")
    .innerJoin("knowledge_conflicts", "id", "conflict_id")
    .selectAll("knowledge_conflicts")
    .where("source_id", "=", sourceId)
    .execute();

export async function isBacklogged(db: Db, collection_id: string): Promise<boolean> {
  const open = db.selectFrom("knowledge_conflicts").where((row) => row.and({ collection_id, status: "open" }));
  return (await open.select("id").limit(MAX_OPEN).execute()).length === MAX_OPEN;
}

/** Its owner, if that is a person. Otherwise any administrator. */
export async function reviewerOf(db: Db, { owner }: Item): Promise<string | null> {
  const member = await findMember(db, owner);
  return member?.type === "person" && member.revoked_at === null ? owner : null;
}

/** The review holds no word from a source, since its title goes out in notifications, which cannot be taken back. */
export async function askPerson(change: Change, row: ConflictRow, subject: Item, requested_by = row.proposed_by) {
  const [title, accept, keep] =
    row.page_id === null
      ? ["Add a knowledge page?", "Add the page", "Discard"]
      : row.reason === "contradiction"
        ? ["A source contradicts a knowledge page", "Use the new text", "Keep the page"]
        : ["Update a knowledge page?", "Apply the update", "Keep the page"];
  return fileReview(change, {
    ...{ id: row.id, kind: CONFLICT_REVIEW, subject: row.id, title, requested_by },
    detail: REASONS[row.reason],
    person: await reviewerOf(change.db, subject),
    choices: [
      { decision: "accept", label: accept },
      { decision: "keep", label: keep },
    ],
  });
}

/** A decision covers the two texts that the person saw side by side, so it is void once one of them has changed. */
const askAgain = async (change: Change, row: ConflictRow, subject: Item) =>
  askPerson(change, row, subject, (await findReview(change.db, CONFLICT_REVIEW, row.id))?.requested_by);

/** Parks an update for a person, and gives the id of the conflict. The same update is parked only once. */
export async function holdDraft(change: Change, { collectionId, page, draft }: Proposal, reason: Reason) {
  const { db, actor, now } = change;
  const subject = page ?? ((await findItem(db, collection, collectionId)) as Item);
  const open = await db
    .selectFrom("knowledge_conflicts")
    .selectAll()
    .where((row) => row.and({ subject_id: subject.id, status: "open" }))
    .execute();
  const gist = gistOf(draft);
  const waiting = open.find((row) => gistOf(draftOf(row)) === gist);
  if (waiting) return waiting.id;

  const row: ConflictRow = {
    ...{ id: newId("kcf"), collection_id: collectionId, page_id: page?.id ?? null, subject_id: subject.id },
    ...{ reason, status: "open", proposed_by: actor.name, created_at: now, recommendation: null },
    draft: JSON.stringify(draft),
  };
  await db.insertInto("knowledge_conflicts").values(row).execute();
  const cited = draft.content.sources.map((source_id) => ({ source_id, conflict_id: row.id }));
  if (cited.length > 0) await db.insertInto("knowledge_conflict_sources").values(cited).execute();
  await askPerson(change, row, subject);
  await tellOfConflict(change, row, subject, "conflict_detected");
  return row.id;
}

/** New pages that wait on the topic of this one become additions to it, so that a person sees them beside its text. */
export async function adoptHeldPages(change: Change, page: KnowledgePage): Promise<void> {
  const { collection_id, key } = page.data;
  const held = change.db
    .selectFrom("knowledge_conflicts")
    .selectAll()
    .where((row) => row.and({ subject_id: collection_id, status: "open" }));
  for (const row of await held.execute()) {
    const draft = draftOf(row);
    const { heading } = draft.content;
    if (heading.key !== key && fold(heading.title) !== fold(page.title)) continue;
    const moved = { page_id: page.id, subject_id: page.id, draft: JSON.stringify({ ...draft, action: "append" }) };
    await setConflict(change.db, row.id, moved);
    await askAgain(change, { ...row, ...moved }, page);
    await tellOfConflict(change, { ...row, ...moved }, page, "conflict_changed");
  }
}

export const tellOfConflict = (change: Change, row: ConflictRow, subject: Item, verb: string) =>
  tell(change, subject, verb, {
    subject: row.id,
    collection_id: row.collection_id,
    page_id: row.page_id,
    kind: kindOf(row.reason),
    status: row.status,
  });

/**
 * Suspends each undecided conflict of a page or collection that its readers may no longer read, and brings back each
 * that they may read again. Gives those that are then open.
 */
export async function reconcileConflicts(change: Change, subject: Item, { isGone = false, isRewritten = false }) {
  const { db } = change;
  const undecided = await db
    .selectFrom("knowledge_conflicts")
    .selectAll()
    .where("subject_id", "=", subject.id)
    .where("status", "in", ["open", "suspended"])
    .execute();
  const cited = undecided.flatMap((row) => draftOf(row).content.sources);
  const isReadable = await readability(db, subject, cited);

  const open = [];
  for (const row of undecided) {
    const draft = draftOf(row);
    const status = !isGone && isReadable(draft.content.sources) ? "open" : "suspended";
    if (status === "open") open.push(row);
    if (status !== row.status) {
      await setConflict(db, row.id, { status });
      await tellOfConflict(change, { ...row, status }, subject, "conflict_changed");
      await (status === "open" ? askPerson(change, row, subject) : suspend(change, row));
    } else if (status === "open" && isRewritten) await askAgain(change, row, subject);
  }
  return open;
}

/** What its own source said is not lost with it: the next pass reads that again, against the page as it then is. */
export async function suspend(change: Change, row: ConflictRow): Promise<void> {
  await withdrawReview(change, CONFLICT_REVIEW, row.id);
  for (const source of newsOf(draftOf(row)).sources) await forgetReading(change.db, row.collection_id, source);
}
