import { truncate } from "#kernel";
import { fold, type QueryTerm } from "./terms.ts";

const SNIPPET_CHARS = 200;
/** How much stands before the first match. */
const LEAD_CHARS = 50;
/** A word, or a piece of a long run. Folding changes lengths, so matches are placed by piece in the text as written. */
const PIECE = /(?:[\p{L}\p{N}\p{Extended_Pictographic}]\p{M}*){1,24}/gu;
const MAX_PLACES = 200;

function placesOf(text: string, terms: readonly QueryTerm[]) {
  const places: { at: number; term: QueryTerm }[] = [];
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    // One character more, for a pair that the end of the piece cuts in two.
    const folded = fold(text.slice(index, index + piece.length + 2));
    const found = terms.filter((term) =>
      term.isUnspaced || /\P{ASCII}/u.test(folded)
        ? folded.includes(term.text)
        : folded.startsWith(term.text.slice(0, 24)),
    );
    places.push(...found.map((term) => ({ at: index, term })));
    if (places.length >= MAX_PLACES) break;
  }
  return places;
}

/** One line of the text as it was written, around the place that holds the most of the query. */
export function snippetOf(body: string, terms: readonly QueryTerm[]): string {
  const text = body.replace(/\s+/g, " ").trim();
  if (text.length <= SNIPPET_CHARS) return text;

  const places = placesOf(text, terms);
  const termsFrom = (start: number) =>
    new Set(
      places.filter(({ at }) => at >= start && at < start + SNIPPET_CHARS - 2 * LEAD_CHARS).map(({ term }) => term),
    ).size;
  const best = places.map(({ at }) => ({ at, count: termsFrom(at) })).sort((a, b) => b.count - a.count)[0]?.at ?? 0;
  if (best <= LEAD_CHARS) return truncate(text, SNIPPET_CHARS);

  const space = text.indexOf(" ", best - LEAD_CHARS);
  return `…${truncate(text.slice(space >= 0 && space < best ? space + 1 : best), SNIPPET_CHARS)}`;
}
