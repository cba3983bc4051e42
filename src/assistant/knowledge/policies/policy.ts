import { z } from "zod";
import type { Db } from "#storage";
import { MAX_LABEL_CHARS, PAGE_KINDS, PageKind } from "../kind.ts";
import { wordsOf } from "../words.ts";

/** From the strictest to the loosest. */
const AUTONOMIES = ["suggest", "guarded", "auto"] as const;

/** The model is asked to use it as a label. */
const Guard = z
  .string()
  .trim()
  .max(MAX_LABEL_CHARS)
  .refine((guard) => wordsOf(guard).length > 0, "must hold a word");

export const PolicyFields = z.object({
  autonomy: z
    .enum(AUTONOMIES)
    .describe("suggest: nothing applies unattended. guarded: new pages and additions do. auto: rewrites too"),
  source_kinds: z.array(z.string()).max(50).describe("The kinds of item that a pass reads"),
  page_kinds: z.array(PageKind).max(50).describe("The kinds of page that are maintained"),
  never_auto: z.array(Guard).max(50).describe("A page whose kind, title or a label holds one of these always waits"),
  min_confidence: z.number().min(0).max(1).describe("A less certain update waits. 0 to 1"),
  stale_after_days: z.int().min(0).max(3650).describe("0 is never"),
});
type Fields = z.output<typeof PolicyFields>;
export type PolicyPatch = { [Field in keyof Fields]?: Fields[Field] | undefined };

/** Without `source_kinds`, every kind is read. */
export type Policy = Omit<Fields, "source_kinds"> & { source_kinds?: string[] };

const DEFAULT_POLICY: Policy = {
  autonomy: "guarded",
  page_kinds: [...PAGE_KINDS],
  never_auto: [],
  min_confidence: 0.6,
  stale_after_days: 90,
};

export async function policyOf(db: Db, collectionId: string): Promise<Policy> {
  const stored = db.selectFrom("knowledge_policies").select("policy").where("collection_id", "=", collectionId);
  return { ...DEFAULT_POLICY, ...JSON.parse((await stored.executeTakeFirst())?.policy ?? "{}") };
}

export const patched = <Base extends Policy>(policy: Base, patch: PolicyPatch): Base => ({
  ...policy,
  ...Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined)),
});

const hasMore = (some: readonly string[], others: readonly string[]) => some.some((each) => !others.includes(each));
const horizonOf = ({ stale_after_days }: Fields) => stale_after_days || Number.POSITIVE_INFINITY;

/** Whether anything could now happen unattended, or go unflagged, that could not before. */
export const isLooser = (next: Fields, before: Fields) =>
  AUTONOMIES.indexOf(next.autonomy) > AUTONOMIES.indexOf(before.autonomy) ||
  hasMore(next.source_kinds, before.source_kinds) ||
  hasMore(next.page_kinds, before.page_kinds) ||
  hasMore(before.never_auto, next.never_auto) ||
  next.min_confidence < before.min_confidence ||
  horizonOf(next) > horizonOf(before);
