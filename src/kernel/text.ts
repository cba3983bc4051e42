/** Neither engine stores NUL or a lone surrogate faithfully. */
export const wellFormed = (text: string) => text.toWellFormed().replaceAll("\0", "\uFFFD");

/** Made on first use, since it takes 20 ms. */
let graphemes: Intl.Segmenter | undefined;

/** At most `length` UTF-16 units, cut between characters, with an ellipsis if anything was left out. */
export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  graphemes ??= new Intl.Segmenter();
  const cut = graphemes.segment(text.slice(0, length + 1)).containing(length - 1)?.index ?? 0;
  return `${text.slice(0, cut)}…`;
}

/** The start of a text, on one line. */
export const preview = (text: string, length = 160) => truncate(text.replace(/\s+/g, " ").trim(), length);

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
