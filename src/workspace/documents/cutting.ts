const MAX_CHARS = 1200;
const MIN_CHARS = 400;

/** Where a passage may end, best first: a paragraph, a sentence, a line, a word. */
const ENDS = [/\n\s*\n/g, /[.!?]["')\]]?\s+|[。！？।]/g, /\n/g, /\s/g];

function endOf(text: string, start: number): number {
  if (text.length - start <= MAX_CHARS) return text.length;
  const window = text.slice(start + MIN_CHARS, start + MAX_CHARS);
  for (const pattern of ENDS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last) return start + MIN_CHARS + last.index + last[0].length;
  }
  return start + MAX_CHARS - (/[\ud800-\udbff]$/.test(window) ? 1 : 0);
}

/** Passages of about a paragraph. Joined, they are exactly the text, so a file can be read back from them. */
export function* passagesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const end = endOf(text, start);
    yield text.slice(start, end);
    start = end;
  }
}
