import { topicsOf } from "#bus/activity";
import { type QueryTerm, queryTermsOf, termsOf } from "#bus/search";
import type { View } from "#runtime";
import { textIndex } from "#storage";
import { fileTopic, passageSource, visiblePassages } from "./store.ts";

const MAX_TERMS = 12;
/** How many passages are counted for one word. A word in more than these says little about any. */
const MAX_PER_TERM = 1000;
const SCORED = 100;
/** The usual constants of BM25. */
const [K1, B] = [1.2, 0.75];

/** What an English question is made of. In any language, words that are everywhere weigh little. */
const FILLERS = new Set(
  "a about an and any are as at be by can did do does for from has have how i in is it me my of on or our s should that the there this to us was we were what when where which who why will with you your".split(
    " ",
  ),
);

function termsIn(query: string): QueryTerm[] {
  const terms = queryTermsOf(query);
  const telling = terms.filter(({ text }) => !FILLERS.has(text));
  // A word finds the longer ones that it starts, so without its ending it finds its other forms.
  const stemmed = (term: QueryTerm) =>
    term.isPrefix ? { ...term, text: term.text.replace(/(?<=\p{L}{4})(ies|es|s|y|ed|ing)$/u, "") } : term;
  return (telling.length > 0 ? telling : terms).slice(0, MAX_TERMS).map(stemmed);
}

const best = (scores: Iterable<[string, number]>, limit: number) =>
  [...scores]
    .sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1))
    .slice(0, limit)
    .map(([id]) => id);

/**
 * The ids of the passages that best match a question, which need not hold every word of it. The index finds them and
 * BM25 ranks them here, so that both engines agree: PostgreSQL's own rank does not know that a rare word says more.
 */
export async function rankByWords(view: View, query: string, within: string[] | undefined, limit: number) {
  const terms = termsIn(query);
  if (terms.length === 0) return [];
  const scope = { kinds: [passageSource.kind], topics: within?.map(fileTopic) ?? (await topicsOf(view)) };
  const holding = async (wanted: QueryTerm[], most: number) =>
    (await textIndex(view.db).find({ ...scope, terms: wanted, limit: most })).map(({ ref }) => ref);

  const holders: string[][] = [];
  for (const term of terms) holders.push(await holding([term], MAX_PER_TERM));
  const total = new Set(holders.flat()).size;
  const weights = holders.map(({ length }) => Math.log(1 + (total - length + 0.5) / (length + 0.5)));
  const rough = new Map<string, number>();
  for (const [at, ids] of holders.entries()) {
    // The index's own order settles ties.
    for (const [place, id] of ids.entries())
      rough.set(id, (rough.get(id) ?? 0) + (weights[at] ?? 0) * (1 - place / 1e4));
  }
  const candidates = [...best(rough, SCORED), ...(terms.length > 1 ? await holding(terms, limit) : [])];
  if (candidates.length === 0) return [];

  const rows = await visiblePassages(view)
    .select(["passages.id", "title", "text"])
    .where("passages.id", "in", candidates)
    .execute();
  const passages = rows.map(({ id, title, text }) => ({ id, words: termsOf(`${title} ${text}`).split(" ") }));
  const usualLength = passages.reduce((sum, { words }) => sum + words.length, 0) / passages.length;
  const scoreOf = (words: string[]) =>
    terms.reduce((sum, { text, isPrefix }, at) => {
      const count = words.filter((word) => (isPrefix ? word.startsWith(text) : word === text)).length;
      return sum + ((weights[at] ?? 0) * count) / (count + K1 * (1 - B + (B * words.length) / usualLength));
    }, 0);
  return best(
    passages.map(({ id, words }) => [id, scoreOf(words)]),
    limit,
  );
}
