import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";

export const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

export const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
export const nodesIn = (page) => nodesOf(fromMarkdown(readFileSync(page, "utf8")));
