// An apostrophe before text keeps a spreadsheet from running it, in a CSV and on the clipboard.

/** Apostrophes of its own are passed over, so that exactly the one that was added can be taken away. */
const WOULD_RUN = /^['\s]*[=+\-@＝＋－＠]|^'*[\t\r]/;

export const guarded = (text: string) => (WOULD_RUN.test(text) ? `'${text}` : text);

export const unguarded = (text: string) => (text.startsWith("'") && WOULD_RUN.test(text) ? text.slice(1) : text);
