// The web app imports this file too, so that a chip is drawn exactly where a task is made. Keep it free of Node.
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { isTooTangled } from "./tangled.ts";

export interface Mention {
  name: string;
  /** Offsets within the text node's value. */
  start: number;
  end: number;
}

// Scripts written without spaces may touch a mention on either side; any other letter makes it part of a word.
const LETTER = "(?![\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー])[\\p{L}\\p{N}_]";
const NOT_AFTER = `(?<!${LETTER}|[@=\\\\])(?<!(?:${LETTER})[.+%-])(?<!(?<!@[\\w-]{1,64})/)`;
// Not `@scope/package`, `@host.example`, `@name@host` or the call in `@decorator(...)`.
const NOT_BEFORE = `(?!${LETTER}|-[a-z0-9]|@|/[\\w*]|\\.[a-z0-9]|\\()`;
const MENTION = new RegExp(`${NOT_AFTER}@([a-z](?:[a-z0-9_-]{0,62}[a-z0-9_])?)${NOT_BEFORE}`, "giu");

export function mentionsInText(text: string): Mention[] {
  return [...text.matchAll(MENTION)].map(({ 0: whole, 1: name = "", index }) => ({
    name: name.toLowerCase(),
    start: index,
    end: index + whole.length,
  }));
}

/** The nodes in which a reader would take `@name` for a mention: not code, and not a link. HTML shows as text. */
export function proseNodes(tree: Nodes): Extract<Nodes, { type: "text" | "html" }>[] {
  const found = [];
  const pending = [tree];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "text" || node.type === "html") found.push(node);
    else if ("children" in node && node.type !== "link" && node.type !== "linkReference") {
      pending.push(...node.children.toReversed());
    }
  }
  return found;
}

/** Each mentioned name once, in order. */
export function findMentions(markdown: string): string[] {
  if (!markdown.includes("@")) return [];
  const tree: Nodes = isTooTangled(markdown)
    ? { type: "text", value: markdown }
    : fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  const mentions = proseNodes(tree).flatMap((node) => mentionsInText(node.value));
  return [...new Set(mentions.map((mention) => mention.name))];
}
