// A reply or a bounce may quote one of our own links, with which an agent that read it could sign in as a person.

/** The conversion from HTML puts a backslash before an underscore, and quoted-printable breaks a line anywhere. */
const GAP = String.raw`(?:\\|=\r?\n)?`;
/** It starts a word, or follows the `%23` of a mail filter's redirect. Looking back only from an `a` is far quicker. */
const START = String.raw`a(?<=(?:^|[^\w-]|%\w\w)a)`;
const LINK_TOKEN = new RegExp(String.raw`${START}${GAP}b${GAP}[ilm]${GAP}_(?:${GAP}[\w-]){43}`, "g");
const REMOVED = "[removed]";

export const withoutOwnLinks = (text: string) => text.replace(LINK_TOKEN, REMOVED);

/** In place, and at the same length, so that a format which counts its bytes still opens. */
export function blankOwnLinks(bytes: Buffer): void {
  for (const { 0: token, index } of bytes.toString("latin1").matchAll(LINK_TOKEN)) {
    bytes.write(REMOVED.padEnd(token.length), index, "latin1");
  }
}
