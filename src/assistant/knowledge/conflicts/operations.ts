import { z } from "zod";
import { DecisionNote, decide, findReview, type ReviewRow } from "#bus/reviews";
import { conflict, forbidden, Id, invalid, isoTime, notFound, preview, Text, truncate } from "#kernel";
import { operation, type Session, type View } from "#runtime";
import {
  collection,
  findItem,
  ItemRef,
  isForModel,
  type Kind,
  Listing,
  Page,
  pageOf,
  requireAnyItem,
  requireItem,
  visibleItems,
} from "#workspace/items";
import { REASONS } from "../boundary.ts";
import { namesOf } from "../evidence.ts";
import { knowledgePage, MAX_PAGE_CHARS } from "../kind.ts";
import { isBehind, newsOf, reworded, withDraft } from "../pages/drafts.ts";
import { claimsOn, passagesOf, shownAmong, textOf } from "../pages/passages.ts";
import { withRetractions } from "../pages/retractions.ts";
import { Claim, common, Named, presentClaims } from "../schema.ts";
import type { ConflictRow } from "../tables.ts";
import { askPerson, CONFLICT_REVIEW, draftOf, kindOf, setConflict } from "./store.ts";

const SUBJECTS = [knowledgePage, collection];
/** Of each text, in a model's list. */
const LISTED_CHARS = 1500;

const Decision = z.enum(["accept", "keep"]);

const Conflict = z.object({
  id: z.string(),
  kind: z.enum(["contradiction", "held"]),
  action: z.enum(["create", "append", "revise", "supersede"]),
  reason: z.string().describe("Why it waits for a person"),
  version: z.int(),
  title: z.string().describe("Of the page"),
  page_id: z.string().nullable().describe("Null for a page that is yet to be made"),
  collection: Named.optional(),
  current_text: z.string(),
  proposed_text: z.string().describe("The page as it would be"),
  draft_text: z.string().optional().describe("The part of that which the update writes"),
  is_behind: z.boolean().describe("The page was rewritten after this was drafted, and accepting undoes that"),
  disputed_claims: z.array(Claim),
  new_claims: z.array(Claim),
  recommendation: z.object({ recommended_by: z.string(), decision: Decision, note: z.string().optional() }).nullable(),
  choices: z.array(z.object({ decision: Decision, label: z.string() })).optional(),
  proposed_by: z.string(),
  created_at: z.string(),
  untrusted: z.literal(true),
});

/** One that is open rests only on what all who may read its subject may read. */
const openConflicts = (view: View) =>
  view.db
    .selectFrom("knowledge_conflicts")
    .selectAll()
    .where("status", "=", "open")
    .where("subject_id", "in", visibleItems(view, SUBJECTS).select("items.id"));

async function requireConflict(view: View, id: string) {
  const row = await openConflicts(view).where("id", "=", id).executeTakeFirst();
  if (row) return row;
  throw notFound(`You can see no open conflict ${preview(id, 40)}. It may have been decided. See list_conflicts.`);
}

async function presentConflict(session: Session, kinds: readonly Kind[], row: ConflictRow) {
  const { db } = session;
  const draft = draftOf(row);
  const page = row.page_id === null ? undefined : await findItem(db, knowledgePage, row.page_id);
  const passages = page ? await passagesOf(db, page) : [];
  const names = await namesOf(session, [collection, ...kinds], [row.collection_id, ...draft.content.sources]);
  const review = await findReview(db, CONFLICT_REVIEW, row.id);
  const cut = (text: string) => (isForModel(session) ? truncate(text, LISTED_CHARS) : text);
  const stated = new Set(claimsOn(passages).map(({ statement }) => statement));
  const fresh = newsOf(draft).claims.filter(({ statement }) => !stated.has(statement));
  return Conflict.parse({
    ...row,
    kind: kindOf(row.reason),
    action: draft.action,
    reason: REASONS[row.reason],
    version: review?.version ?? 0,
    title: page?.title ?? draft.content.heading.title,
    collection: names.get(row.collection_id),
    current_text: cut(page?.body ?? ""),
    proposed_text: cut(textOf(shownAmong(withDraft(passages, draft)))),
    is_behind: isBehind(draft, passages),
    disputed_claims: presentClaims(await withRetractions(db, row.collection_id, draft.disputed ?? []), names),
    new_claims: presentClaims(await withRetractions(db, row.collection_id, fresh), names),
    recommendation: JSON.parse(row.recommendation ?? "null"),
    ...(!isForModel(session) && { draft_text: draft.content.text, choices: JSON.parse(review?.choices ?? "[]") }),
    created_at: isoTime(row.created_at),
    untrusted: true,
  });
}

export const readingConflicts = (sourceKinds: readonly Kind[]) =>
  [
    operation({
      ...common,
      name: "list_conflicts",
      summary:
        "List what waits for a person in compiled knowledge, each with both sides: contradictions first, then updates that were held.",
      http: "GET /knowledge-conflicts",
      effect: "read",
      input: z.object({
        collection: ItemRef.optional().describe("Only this collection's, by name or id"),
        page_id: Id.optional(),
        limit: Listing.limit,
        offset: Listing.offset,
      }),
      output: z.object({ conflicts: z.array(Conflict), ...Page }),
      async run(session, { page_id, ...input }) {
        const home = input.collection && (await requireItem(session, collection, input.collection));
        const query = openConflicts(session)
          .where((row) => row.and({ page_id, collection_id: home ? home.id : undefined }))
          .orderBy((row) => row("reason", "=", "contradiction"), "desc")
          .orderBy("id");
        const { rows, ...page } = await pageOf(session, query, { ...input, restLimit: 20 }, (found) =>
          Promise.all(found.map((row) => presentConflict(session, sourceKinds, row))),
        );
        return { conflicts: rows, ...page };
      },
    }),
    operation({
      ...common,
      name: "get_conflict",
      summary: "Read one open conflict or held update, with both texts.",
      http: "GET /knowledge-conflicts/:id",
      effect: "read",
      unlisted: true,
      input: z.object({ id: Id }),
      output: Conflict,
      run: async (session, { id }) => presentConflict(session, sourceKinds, await requireConflict(session, id)),
    }),
  ] as const;

export const resolveConflict = operation({
  ...common,
  name: "resolve_conflict",
  summary:
    "Recommend how to settle a conflict from list_conflicts. Only a person in the web app settles one: your call puts the recommendation before them, resolved is false, and you get a message when they decide.",
  http: "POST /knowledge-conflicts/:id/resolve",
  effect: "write",
  argumentAliases: { conflict_id: "id", resolution: "decision" },
  input: z.object({
    id: Id,
    decision: Decision.describe("accept the proposed text, or keep the page as it is"),
    note: DecisionNote.describe("Why, up to 4000 characters"),
    version: z.int().optional().describe("The one that was read. A person must give it"),
    text: Text.max(MAX_PAGE_CHARS).optional().describe("For a person: accept this in place of draft_text"),
  }),
  output: z.object({ id: z.string(), resolved: z.boolean(), review_id: z.string() }),
  async run(change, { id, decision, note, version, text }) {
    const { db, actor } = change;
    const row = await requireConflict(change, id);
    const review = (await findReview(db, CONFLICT_REVIEW, id)) as ReviewRow;
    if (actor.isPerson) {
      if (version === undefined) throw invalid("Give the version that you read.");
      if (text !== undefined && decision === "accept")
        await setConflict(db, id, { draft: JSON.stringify(reworded(draftOf(row), text)) });
      await decide(change, review, { decision, note, version });
    } else {
      if (text !== undefined) throw forbidden("Only a person can reword it. Put your wording in the note.");
      if ((version ?? review.version) !== review.version) throw conflict("This has changed. Read it again.");
      await setConflict(db, id, { recommendation: JSON.stringify({ recommended_by: actor.name, decision, note }) });
      await askPerson(change, row, (await requireAnyItem(change, SUBJECTS, row.subject_id)).item, actor.name);
    }
    return { id, resolved: actor.isPerson, review_id: review.id };
  },
});
