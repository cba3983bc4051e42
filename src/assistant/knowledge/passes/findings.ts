import type { Db } from "#storage";
import { conflictsCiting, draftOf } from "../conflicts/store.ts";
import type { Link } from "../kind.ts";
import { newsOf } from "../pages/drafts.ts";
import { type Claim, type Content, claimsOn, passagesOf } from "../pages/passages.ts";
import { maintainedBy } from "../pages/store.ts";
import type { Policy } from "../policies/policy.ts";
import { fingerprintOf, keyOf } from "../words.ts";
import type { extract } from "./questions.ts";

/** What one source says on one topic. */
export interface Finding {
  content: Content;
  links: Link[];
}

export const joined = (one: Finding, other: Finding): Finding => ({
  content: {
    ...one.content,
    heading: {
      ...one.content.heading,
      labels: [...new Set([one, other].flatMap(({ content }) => content.heading.labels))],
    },
    text: `${one.content.text}\n\n${other.content.text}`,
    claims: [...one.content.claims, ...other.content.claims],
  },
  links: [...one.links, ...other.links],
});

/** One for each key. A kind of page that the policy does not list is dropped. */
export function findingsIn(
  extracted: Awaited<ReturnType<typeof extract>>,
  { page_kinds }: Policy,
  origin: Pick<Claim, "source_id" | "captured_at">,
): Finding[] {
  const byKey = new Map<string, Finding>();
  for (const { key, title, kind, labels, text, claims, links } of extracted) {
    const page_kind = page_kinds.find((each) => each === kind.toLowerCase());
    if (!page_kind) continue;
    const heading = { key: keyOf(key || title), title, page_kind, labels: labels ?? [] };
    const content = {
      heading,
      text,
      sources: [origin.source_id],
      claims: claims.map((claim) => ({ ...claim, ...origin })),
    };
    const [earlier, finding] = [byKey.get(heading.key), { content, links: links ?? [] }];
    byKey.set(heading.key, earlier ? joined(earlier, finding) : finding);
  }
  return [...byKey.values()];
}

/** With only the claims that are wanted. Its prose would restate the others, so the claims then are its text. */
export function narrowed(finding: Finding, isWanted: (claim: Claim, index: number) => boolean): Finding | undefined {
  const claims = finding.content.claims.filter(isWanted);
  if (claims.length === finding.content.claims.length) return finding;
  const text = claims.map(({ statement }) => statement).join(" ");
  return claims.length > 0 ? { ...finding, content: { ...finding.content, claims, text } } : undefined;
}

/** What a source is known to say, by fingerprint: each with the page that has it, or null if a person has it or had it. */
export async function saidBefore(db: Db, collectionId: string, sourceId: string) {
  const said = new Map<string, { statement: string; pageId: string | null }>();
  const note = (claims: readonly Claim[], pageId: string | null) => {
    for (const { source_id, statement } of claims)
      if (source_id === sourceId) said.set(fingerprintOf(statement), { statement, pageId });
  };
  for (const row of await conflictsCiting(db, sourceId)) {
    const isStanding = row.status === "open" || row.status === "kept";
    if (isStanding && row.collection_id === collectionId) note(newsOf(draftOf(row)).claims, null);
  }
  const citing = db.selectFrom("knowledge_citations").select("page_id").where("source_id", "=", sourceId);
  const pages = maintainedBy(db, collectionId)
    .select(["page.id", "owner", "visibility"])
    .where("page.id", "in", citing);
  for (const page of await pages.execute()) note(claimsOn(await passagesOf(db, page)), page.id);
  return said;
}

/** Splits findings into what the source had not said before, and the pages that it bears out once more. */
export async function sift(db: Db, collectionId: string, sourceId: string, findings: readonly Finding[]) {
  const said = await saidBefore(db, collectionId, sourceId);
  const claims = findings.flatMap(({ content }) => content.claims);
  return {
    fresh: findings.flatMap(
      (finding) => narrowed(finding, ({ statement }) => !said.has(fingerprintOf(statement))) ?? [],
    ),
    borneOut: [...new Set(claims.flatMap(({ statement }) => said.get(fingerprintOf(statement))?.pageId ?? []))],
  };
}
