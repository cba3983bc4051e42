import type { Action } from "../boundary.ts";
import type { KnowledgePage, Link } from "../kind.ts";
import { shareKept } from "../words.ts";
import { type Claim, type Content, type Passage, shownAmong, successorsOf } from "./passages.ts";

/** An update, whole, so that one which had to wait is applied without another model call. */
export interface Draft {
  action: Action;
  content: Content;
  /** The passages that its writer was shown, which a rewrite covers. */
  replaces: number[];
  /** For a rewrite: what its one source said, which stands if the rewrite has to be withheld. */
  basis?: Content | undefined;
  /** Set if it contradicts the page: the page's claims that it would end. */
  disputed?: Claim[] | undefined;
  links: Link[];
}

export interface Proposal {
  collectionId: string;
  /** Undefined for one that is yet to be made. */
  page: KnowledgePage | undefined;
  draft: Draft;
}

/** What is new in it. */
export const newsOf = ({ basis, content }: Draft) => basis ?? content;

/** Equal for two drafts that would do the same to a page, whenever they were written and however sure their writer was. */
export const gistOf = ({ action, content: { heading, text, sources }, replaces, links }: Draft) =>
  JSON.stringify([action, action === "create" && heading.key, text, [...sources].sort(), replaces, links]);

/** Those claims from which an edit has taken no word. */
export const claimsOutlasting = (claims: readonly Claim[], before: string, after: string) =>
  claims.filter(({ statement }) => shareKept(statement, after) >= shareKept(statement, before));

/** In a person's own words, which then stand alone. */
export function reworded(draft: Draft, text: string): Draft {
  const { content } = draft;
  const claims = claimsOutlasting(content.claims, content.text, text);
  return { ...draft, content: { ...content, text, claims }, basis: undefined };
}

/** Another rewrite has covered some of what this one was drafted from. */
export function isBehind({ replaces }: Draft, passages: readonly Passage[]): boolean {
  const shown = shownAmong(passages).map(({ number }) => number);
  return replaces.some((number) => !shown.includes(number));
}

/** The passages as they would be with the draft applied. The new ones come last. */
export function withDraft(passages: readonly Passage[], { content, basis, replaces }: Draft): Passage[] {
  const first = passages.length + 1;
  const number = basis ? first + 1 : first;
  const covered = successorsOf(passages, replaces);
  const place = Math.min(number, ...covered.map((passage) => passage.place));
  return [
    ...passages.map((passage) => (covered.includes(passage) ? { ...passage, replaced_by: number } : passage)),
    ...(basis ? [{ number: first, place: first, replaced_by: number, content: basis }] : []),
    { number, place, replaced_by: null, content },
  ];
}
