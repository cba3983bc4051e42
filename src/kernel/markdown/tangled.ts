const MAX_LINES = 2000;
const MAX_NESTING_COLUMNS = 100;
const MAX_MARKERS_PER_BLOCK = 1000;

/** What opens quotes and list items at the start of a line. */
const NESTING = /^(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])(?=[ \t])))+/gm;
/** What the parser tries to pair up. An underscore inside a word is never emphasis. */
const MARKERS = /[*~[\]]|(?<![a-z\d])_|_(?![a-z\d])/gi;

/**
 * The parser's time grows with the square of lines, nesting and markers: 16 KB of `- - - ` takes it half a minute,
 * then overflows the stack. A text beyond these limits is plain text, for server and page alike.
 */
export const isTooTangled = (markdown: string): boolean =>
  markdown.split(/\r\n?|\n/).length > MAX_LINES ||
  [...markdown.matchAll(NESTING)].some(([opening]) => opening.length > MAX_NESTING_COLUMNS) ||
  markdown.split(/\n[ \t\r]*\n/).some((block) => (block.match(MARKERS)?.length ?? 0) > MAX_MARKERS_PER_BLOCK);
