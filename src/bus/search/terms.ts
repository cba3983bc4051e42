/** Scripts that put no space between words. Their text is indexed as overlapping pairs of characters. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const RUN = new RegExp(
  String.raw`(?<unspaced>[${LETTER}&&${UNSPACED}]+)|[${LETTER}--${UNSPACED}]+|\p{Extended_Pictographic}`,
  "gv",
);
/** Accents, Hebrew and Arabic vowel marks, and what is invisible inside a word. People search without them. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|(?=\p{Mn})[\u0591-\u05c7\u064b-\u0670]|\u0640|(?!\u200b)\p{DI}/gu;
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", ς: "σ", ı: "i", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe" };
const VARIANT_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

const MAX_TERM_CHARS = 64;
/** Keeps an entry within the megabyte that PostgreSQL allows it. */
const MAX_INDEXED_CHARS = 130_000;
const MAX_QUERY_CHARS = 1000;
const MAX_QUERY_TERMS = 32;

const isAscii = (text: string) => Buffer.byteLength(text) === text.length;

/** One spelling for the forms that a reader takes for the same: any case, width or accent. */
export function fold(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  const plain = text.normalize("NFKD").toLowerCase().replace(OPTIONAL_MARKS, "");
  return plain.replace(VARIANT_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter).normalize("NFC");
}

const runsOf = (folded: string) =>
  [...folded.matchAll(RUN)].map((run) => ({ characters: [...run[0]], isUnspaced: run.groups?.unspaced !== undefined }));

const wordOf = (characters: string[]) => characters.slice(0, MAX_TERM_CHARS).join("");

/** The last character stands alone too, so that every character starts a term. */
const pairsOf = (characters: string[]) => characters.map((character, at) => character + (characters[at + 1] ?? ""));

const ASCII_WORD = new RegExp(`(?<![a-z0-9])[a-z0-9]{1,${MAX_TERM_CHARS}}`, "g");

/** What the index holds for a text. */
export function termsOf(text: string): string {
  const start = text.slice(0, MAX_INDEXED_CHARS);
  const terms = isAscii(start)
    ? (start.toLowerCase().match(ASCII_WORD) ?? [])
    : runsOf(fold(start)).flatMap(({ characters, isUnspaced }) =>
        isUnspaced ? pairsOf(characters) : wordOf(characters),
      );
  return terms.join(" ").slice(0, MAX_INDEXED_CHARS).toWellFormed().trimEnd();
}

export interface QueryTerm {
  text: string;
  isUnspaced: boolean;
  isPrefix: boolean;
}

/**
 * A word also finds the longer words that it starts, which stands in for stemming in any language. A short word or
 * one with a digit does not: `AB-101` is not `AB-1010`.
 */
export function queryTermsOf(query: string): QueryTerm[] {
  const terms = runsOf(fold(query.slice(0, MAX_QUERY_CHARS))).flatMap(({ characters, isUnspaced }): QueryTerm[] => {
    const text = wordOf(characters);
    if (!isUnspaced) return [{ text, isUnspaced, isPrefix: characters.length >= 3 && !/\p{N}/u.test(text) }];
    if (characters.length === 1) return [{ text, isUnspaced, isPrefix: true }];
    return pairsOf(characters)
      .slice(0, -1)
      .map((pair) => ({ text: pair, isUnspaced, isPrefix: false }));
  });
  return [...new Map(terms.map((term) => [term.text, term])).values()].slice(0, MAX_QUERY_TERMS);
}
