import { sha256 } from "#kernel";

const MAX_KEY_CHARS = 80;
/** Scripts without spaces count by the character. A number keeps its sign and its separators. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{Sc}%<>]|(?:(?<!\S)-)?\d+(?:[.,]\d+)*|[\p{L}\p{M}]+/gu;

const folded = (text: string) => text.normalize("NFKC").toLowerCase();

export const wordsOf = (text: string): string[] => folded(text).match(WORD) ?? [];

/** `Refund Policy (EU)` as `refund-policy-eu`. `C`, `C#` and `C++` stay apart. */
export function keyOf(name: string): string {
  const parts = folded(name).match(/[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}+#]*/gu);
  return parts ? [...parts.join("-")].slice(0, MAX_KEY_CHARS).join("").replace(/-$/, "") : sha256(name).slice(0, 8);
}

/** The same for texts that differ only in case, spacing and punctuation. */
export const phraseOf = (text: string) => wordsOf(text).join(" ");

export const fingerprintOf = (statement: string) => sha256(phraseOf(statement)).slice(0, 16);

/** The share of a text's distinct words that another has too. */
export function shareKept(text: string, within: string): number {
  const words = new Set(wordsOf(text));
  const others = new Set(wordsOf(within));
  return words.size === 0 ? 1 : [...words].filter((word) => others.has(word)).length / words.size;
}
