// Markdown as Slack's mrkdwn. Slack pings through <!channel>, <@U…> and their like, so no `<` but a web link's gets out.
import type { List, Nodes, Parents } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { isTooTangled } from "#markdown";

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** A word joiner keeps these from being taken for the real thing. */
const prose = (text: string) => escaped(text).replace(/@(?=(channel|here|everyone)\b)/gi, "@\u2060");

const plain = (node: Nodes): string =>
  "value" in node
    ? node.value
    : "children" in node
      ? node.children.map(plain).join("")
      : ("alt" in node && node.alt) || "";

const codeBlock = (text: string) => `\`\`\`\n${escaped(text)}\n\`\`\``;

function link(target: string, label: string): string {
  const url = URL.parse(target);
  if (!url || !["http:", "https:", "mailto:"].includes(url.protocol)) return prose(label || target);
  const href = escaped(url.href).replaceAll("|", "%7C");
  return label && label !== target ? `<${href}|${prose(label.replace(/\s+/g, " "))}>` : `<${href}>`;
}

function list({ ordered, start, children }: List): string {
  return children
    .map((item, index) => {
      const bullet = ordered ? `${(start ?? 1) + index}.` : "•";
      const marker = typeof item.checked === "boolean" ? (item.checked ? "☑" : "☐") : bullet;
      return `${marker} ${inside(item, "\n").replaceAll("\n", "\n    ")}`;
    })
    .join("\n");
}

/** Slack has no tables, but its code is set in columns. */
function table(rows: string[][]): string {
  const widthOf = (column: number) => Math.min(40, Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column));
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
  return codeBlock(lines.join("\n"));
}

const inside = ({ children }: Parents, between = ""): string => children.map(render).join(between);

function render(node: Nodes): string {
  switch (node.type) {
    case "root":
      return inside(node, "\n\n");
    case "heading":
      return `*${prose(plain(node))}*`;
    case "strong":
      return `*${inside(node)}*`;
    case "emphasis":
      return `_${inside(node)}_`;
    case "delete":
      return `~${inside(node)}~`;
    case "inlineCode":
      return `\`${escaped(node.value)}\``;
    case "code":
      return codeBlock(node.value);
    case "blockquote":
      return inside(node, "\n").replace(/^/gm, "> ");
    case "list":
      return list(node);
    case "table":
      return table(node.children.map((row) => row.children.map(plain)));
    case "link":
    case "image":
      return link(node.url, plain(node));
    case "definition":
      return `${prose(node.label ?? "")}: ${link(node.url, "")}`;
    case "footnoteReference":
      return `[${prose(node.identifier)}]`;
    case "footnoteDefinition":
      return `[${prose(node.identifier)}] ${inside(node, "\n")}`;
    case "break":
      return "\n";
    case "thematicBreak":
      return "———";
    default:
      return "children" in node ? inside(node) : prose(plain(node));
  }
}

const NO_HTML = { disable: { null: ["htmlFlow", "htmlText"] } };

export const toMrkdwn = (markdown: string): string =>
  isTooTangled(markdown)
    ? prose(markdown)
    : render(fromMarkdown(markdown, { extensions: [gfm(), NO_HTML], mdastExtensions: [gfmFromMarkdown()] }));
