import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { isTooTangled } from "#markdown";

/** More than two lines of the widest row hold. */
const MAX_CHARS = 500;
const INLINE = ["emphasis", "strong", "link", "linkReference", "paragraph", "heading"];

function wordsOf(node: Nodes): string {
  if ("value" in node) return node.value;
  if ("children" in node) return node.children.map(wordsOf).join(INLINE.includes(node.type) ? "" : " ");
  return ("alt" in node && node.alt) || " ";
}

/** The opening words of a Markdown text, without its marks, for a row of a list. */
export function excerptOf(markdown: string): string {
  const opening = markdown.slice(0, MAX_CHARS);
  const words = isTooTangled(opening) ? opening : wordsOf(fromMarkdown(opening));
  return words.replace(/\s+/g, " ").trim() || opening;
}
