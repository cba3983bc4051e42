import type { Db } from "#storage";
import { findItem, type Item } from "#workspace/items";
import { mayAllRead } from "../evidence.ts";
import { knowledgePage } from "../kind.ts";
import { type Content, shownOn, sourcesOf, textOf } from "../pages/passages.ts";
import { maintainedBy, pageOnTopic } from "../pages/store.ts";
import { wordsOf } from "../words.ts";
import type { Finding } from "./findings.ts";
import type { Excerpt } from "./questions.ts";

/** Besides those that have a finding's key or title. */
const MAX_NEAREST = 12;
const MAX_SHOWN_CHARS = 48_000;

/** A page as the model saw it. */
export interface Candidate extends Content, Excerpt {
  id: string;
  passages: number[];
  /** The keys of the findings that have its key or title. */
  topics: string[];
}

/** By the words of their headings that the findings use. A word counts for less the more headings have it. */
async function nearest(db: Db, collectionId: string, source: Item, findings: readonly Finding[]): Promise<string[]> {
  const rows = await maintainedBy(db, collectionId).select(["page.id", "words", "owner", "visibility"]).execute();
  const wordsIn = (text: (content: Content) => string) =>
    new Set(findings.flatMap(({ content }) => wordsOf(text(content))));
  const named = wordsIn(({ heading }) => [heading.title, ...heading.labels].join(" "));
  const used = wordsIn(({ text }) => text);

  const holders = new Map<string, number>();
  const pages = rows
    .filter((row) => mayAllRead(row, source))
    .map(({ id, words }) => {
      const shared = words.split(" ").filter((word) => named.has(word) || used.has(word));
      for (const word of shared) holders.set(word, (holders.get(word) ?? 0) + 1);
      return { id, shared };
    });
  const weightOf = (word: string) => (named.has(word) ? 3 : 1) / (holders.get(word) ?? 1);
  return pages
    .map(({ id, shared }) => ({ id, score: shared.reduce((sum, word) => sum + weightOf(word), 0) }))
    .sort((one, other) => other.score - one.score)
    .slice(0, MAX_NEAREST)
    .map(({ id }) => id);
}

/** The pages that these findings may belong on. All of them may show what rests on the source. */
export async function candidatesFor(db: Db, collectionId: string, source: Item, findings: readonly Finding[]) {
  if (findings.length === 0) return [];
  const onTopic: { id: string; key: string }[] = [];
  for (const { content } of findings) {
    const page = await pageOnTopic(db, collectionId, content.heading, content.sources);
    if (page) onTopic.push({ id: page.id, key: content.heading.key });
  }

  const candidates: Candidate[] = [];
  for (const id of new Set([
    ...onTopic.map((page) => page.id),
    ...(await nearest(db, collectionId, source, findings)),
  ])) {
    const page = await findItem(db, knowledgePage, id);
    const shown = page ? await shownOn(db, page) : [];
    const contents = shown.map(({ content }) => content);
    if (!contents[0]) continue;
    candidates.push({
      ...{ id, heading: contents[0].heading, text: textOf(shown), room: 0 },
      claims: contents.flatMap(({ claims }) => claims),
      sources: sourcesOf(contents),
      passages: shown.map(({ number }) => number),
      topics: onTopic.filter((each) => each.id === id).map(({ key }) => key),
    });
  }

  // What a short page leaves of its share goes to the longer ones.
  let left = MAX_SHOWN_CHARS;
  for (const [index, page] of candidates.toSorted((one, other) => one.text.length - other.text.length).entries()) {
    page.room = Math.min(page.text.length, Math.floor(left / (candidates.length - index)));
    left -= page.room;
  }
  return candidates;
}
