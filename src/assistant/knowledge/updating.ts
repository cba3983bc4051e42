import { z } from "zod";
import type { Change } from "#runtime";
import { classifyUpdate, type Reason } from "./boundary.ts";
import { holdDraft } from "./conflicts/store.ts";
import { headingOf } from "./kind.ts";
import { composePage } from "./pages/composing.ts";
import { isBehind, newsOf, type Proposal } from "./pages/drafts.ts";
import { passagesOf } from "./pages/passages.ts";
import { writeDraft } from "./pages/writing.ts";
import { policyOf } from "./policies/policy.ts";

export const Outcome = z.enum(["created", "appended", "revised", "corroborated", "held", "contradicted", "retracted"]);

export interface Result {
  outcome: z.output<typeof Outcome>;
  page_id: string | null;
  conflict_id: string | null;
}

const DONE = { create: "created", append: "appended", revise: "revised", supersede: "revised" } as const;

/** Gathers the facts for the boundary, and asks it. */
export async function verdictOn({ db, actor }: Change, { collectionId, page, draft }: Proposal) {
  const { heading, claims } = newsOf(draft);
  const update = {
    action: draft.action,
    heading,
    text: draft.content.text,
    confidence: Math.min(1, ...claims.map(({ confidence }) => confidence)),
    contradicts: draft.disputed !== undefined,
    isFromOutside: actor.cause.untrusted,
  };
  const target = page && {
    heading: headingOf(page),
    text: page.body,
    isConfirmed: page.data.confirmed_at !== null,
    isContradicted: page.data.status === "contradicted",
    hasMovedOn: draft.replaces.length > 0 && isBehind(draft, await passagesOf(db, page)),
  };
  return classifyUpdate(update, target, await policyOf(db, collectionId));
}

/** The one way in which a pass or a tool changes a page. Only a person in a browser is not held to the boundary. */
export async function propose(change: Change, proposal: Proposal): Promise<Result & { reason?: Reason }> {
  const { page, draft } = proposal;
  const reason = change.actor.isPerson ? "apply" : await verdictOn(change, proposal);
  if (reason === "apply")
    return { outcome: DONE[draft.action], page_id: (await writeDraft(change, proposal)).id, conflict_id: null };

  const conflict_id = await holdDraft(change, proposal, reason);
  if (page) await composePage(change, page.id);
  const outcome = reason === "contradiction" ? "contradicted" : "held";
  return { outcome, page_id: page?.id ?? null, conflict_id, reason };
}
