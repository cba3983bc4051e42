import { isDeepStrictEqual } from "node:util";
import { DAY, SERVER } from "#kernel";
import type { Change } from "#runtime";
import { archiveItem, findItem, restoreItem, saveItem } from "#workspace/items";
import { reconcileConflicts } from "../conflicts/store.ts";
import { type Heading, type KnowledgePage, knowledgePage, type PageData, type Status } from "../kind.ts";
import { type Policy, policyOf } from "../policies/policy.ts";
import type { ConflictRow } from "../tables.ts";
import { wordsOf } from "../words.ts";
import { passagesOf, shownAmong, textOf } from "./passages.ts";
import { lastRetraction } from "./retractions.ts";

export const AGE_PAGES = { kind: "knowledge.age_pages" };

const WITHHELD: Heading = { key: "withheld", title: "A page whose sources are gone", page_kind: "concept", labels: [] };

interface Occasion {
  /** A member wrote in it, or a source bore it out. */
  isChecked?: boolean;
  /** The actor is a person, who has just read it. */
  isConfirmed?: boolean;
  /** The actor wrote the change, and is named as its author. */
  isActorsOwn?: boolean;
}

export const asServer = (change: Change): Change => ({ ...change, actor: { ...SERVER, cause: change.actor.cause } });

const horizonMs = ({ stale_after_days }: Policy) => stale_after_days * DAY || undefined;

function statusOf(data: Omit<PageData, "status">, open: readonly ConflictRow[], isInDoubt: boolean): Status {
  if (open.some(({ reason }) => reason === "contradiction")) return "contradicted";
  if (open.length > 0) return "needs-review";
  if (isInDoubt || data.has_lost_text) return "stale";
  return data.is_as_confirmed ? "confirmed" : "compiled";
}

/** Updates the row by which a page is found and aged. Returns whether it is past its collection's horizon. */
async function index(change: Change, page: KnowledgePage, heading: Heading, isChecked = false) {
  const { key, title, page_kind, labels } = heading;
  const { db, now } = change;
  const stored = db.selectFrom("knowledge_pages").select("checked_at").where("id", "=", page.id);
  const checked_at = isChecked ? now : (await stored.executeTakeFirstOrThrow()).checked_at;
  const horizon = horizonMs(await policyOf(db, page.data.collection_id));
  const isOld = horizon !== undefined && checked_at + horizon <= now;
  const stale_at = horizon === undefined || isOld ? null : checked_at + horizon;
  const words = [...new Set(wordsOf([key, title, ...labels].join(" ")))].join(" ");
  await db
    .updateTable("knowledge_pages")
    .set({ key, page_kind, words, checked_at, stale_at })
    .where("id", "=", page.id)
    .execute();
  if (stale_at !== null) change.schedule(AGE_PAGES, null, { at: stale_at, key: "next" });
  return isOld;
}

/**
 * Makes a page's title, text and status from what its readers may read now. Search, collections and every other way
 * to an item read only the result, so this runs in the commit of whatever could alter it.
 */
export async function composePage(change: Change, id: string, occasion: Occasion = {}): Promise<KnowledgePage> {
  const { isChecked, isConfirmed = false, isActorsOwn } = occasion;
  const server = asServer(change);
  let page = (await findItem(change.db, knowledgePage, id)) as KnowledgePage;
  const before = page.data;
  const passages = await passagesOf(change.db, page);
  const shown = shownAmong(passages);
  const heading = shown[0]?.content.heading ?? WITHHELD;
  const { title, ...named } = heading;
  const body = textOf(shown);
  const withheld = passages.filter(({ content }) => !content).length;

  const isInTrash = page.archived_at !== null;
  const isTrashedByHand = isInTrash && !before.is_set_aside;
  const is_set_aside = shown.length === 0 && !isTrashedByHand;
  const isRewritten = body !== page.body;
  const open = await reconcileConflicts(change, page, { isGone: isTrashedByHand || is_set_aside, isRewritten });
  const facts = {
    ...{ ...before, ...named, withheld, is_set_aside },
    ...(isConfirmed && { confirmed_by: change.actor.name, confirmed_at: change.now }),
    is_as_confirmed: isConfirmed || (before.is_as_confirmed && !isRewritten),
    has_lost_text:
      !isConfirmed && withheld > 0 && (before.has_lost_text || (withheld > before.withheld && isRewritten)),
  };
  const isOld = await index(change, page, heading, isChecked || isConfirmed);
  const isUnsupported = (await lastRetraction(change.db, facts.collection_id, passages)) > (facts.confirmed_at ?? 0);
  const data = { ...facts, status: statusOf(facts, open, isOld || isUnsupported) };

  if (isRewritten || title !== page.title || !isDeepStrictEqual(data, before))
    page = await saveItem(isActorsOwn ? change : server, knowledgePage, page, { title, body, data });
  if (is_set_aside && !isInTrash) return archiveItem(server, knowledgePage, page);
  if (before.is_set_aside && !is_set_aside) return restoreItem(server, knowledgePage, page);
  return page;
}
